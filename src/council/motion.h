#pragma once

#include "council/frames.h"
#include "irc/events.h"
#include "moderation/screen.h"

namespace unsaid::council {

/// A line that can be voted on, as this member saw and judged it.
struct Motion {
  Subject subject;
  irc::Said said;  ///< With its ID and the server's time.
  Instant seen;
  moderation::Reason reason = moderation::Reason::unsaid;

  bool hat() const { return moderation::verdict_of(reason) == Verdict::block; }
  irc::Date time() const { return said.server_time.value_or(irc::Date()); }

  /// What members call it. They agree on this only if they agree on all that the record takes in.
  Digest name() const;
};

}  // namespace unsaid::council
