// What the server's loop can ask of the store's thread.
#pragma once

#include <future>
#include <memory>
#include <string>
#include <variant>

#include "config/settings.h"
#include "irc/clock.h"
#include "moderation/standing.h"
#include "store/sqlite_snapshot.h"

namespace unsaid::plugin {

/// A channel and its policy. It never changes, so both threads may read it.
struct Terms {
  std::string key;
  moderation::Policy policy;
};

/// What is known of a line and its author.
struct Finding {
  moderation::Standing standing;
  Verdict history = Verdict::keep;  ///< Means nothing if the author is muted.
};

/// Remembers a line.
struct Remember {};

/// Reads the author's standing and, unless they are muted, looks the line up and remembers it.
struct Consult {
  std::string person;
  std::promise<Finding> finding;
};

struct Strike {
  std::string person;
  irc::Date date;
};

/// Reads the whole channel, with all that earlier errands did. The result is null if it cannot.
struct Copy {
  std::promise<std::unique_ptr<store::Snapshot>> snapshot;
};

/// Replaces the settings that say how long each channel remembers.
struct Configure {
  std::shared_ptr<const config::Settings> settings;
};

/// What is left of an errand that must not be done again.
struct Done {};

struct Errand {
  std::shared_ptr<const Terms> channel;
  Line line;
  std::variant<Remember, Consult, Strike, Copy, Configure, Done> kind;
  /// The channel is busy, so the line may wait longer to be written.
  bool in_bulk = false;
};

}  // namespace unsaid::plugin
