#pragma once

#include <cstdint>
#include <vector>

#include "config/settings.h"
#include "report/share.h"
#include "report/transcript.h"

namespace unsaid::report {

/// What happens to one person.
struct Fate {
  std::uint64_t blocked = 0;
  std::uint64_t mutes = 0;
  Seconds longest_mute{};
  Seconds time_muted{};
};

/// What happens to a log, in short.
struct Toll {
  Share blocked;  ///< Of the messages.
  Share muted;    ///< Of the people who have a name.
};

struct Rehearsal {
  Toll toll;
  std::vector<bool> blocked;  ///< One for each record.
  std::vector<Fate> fates;    ///< One for each person.
};

/// Judges a transcript as a moderator with these settings would have. They must agree with those
/// that it was read under on all that its records hold: the rules, `remember`, `common_words`,
/// `crowd_size` and the prefixes.
Rehearsal rehearse(const Transcript& transcript, const config::Settings& settings);

}  // namespace unsaid::report
