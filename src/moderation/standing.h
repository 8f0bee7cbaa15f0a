#pragma once

#include <chrono>
#include <cstdint>

#include "moderation/policy.h"

namespace unsaid::moderation {

using LiveTime = std::chrono::sys_time<std::chrono::milliseconds>;

/// One person's record in one channel. The default is a clean one.
struct Standing {
  std::uint32_t strikes = 0;
  std::uint32_t warnings = 0;  ///< Given since the record was last clean.
  Seconds next_mute{};         ///< Before clean time is taken off.
  Time muted_until;            ///< Or the time of the last warning. Clean time counts from here.

  /// The time of the last pardon. Each process keeps its own flood counts, and learns from this
  /// which of them are void.
  LiveTime pardoned_at;

  /// False if there is nothing but the time of a pardon.
  bool has_record() const { return *this != Standing{.pardoned_at = pardoned_at}; }

  bool is_muted(Time now) const { return muted_until != Time{} && now < muted_until; }
  bool operator==(const Standing&) const = default;
};

/// A standing as stores keep it: `next` gives each field in turn as a number, in its own unit.
Standing decode_standing(auto next) {
  return {static_cast<std::uint32_t>(next()), static_cast<std::uint32_t>(next()), Seconds(next()),
          Time(Seconds(next())), Time() + std::chrono::milliseconds(next())};
}

struct Sanction {
  enum class Kind : std::uint8_t { none, warning, mute };

  Kind kind = Kind::none;
  Seconds duration{};

  bool operator==(const Sanction&) const = default;
};

/// Records a blocked line, and returns what it earns: nothing if its author is already muted.
Sanction strike(const Policy& policy, Standing& standing, Time now);

/// Clears the record, and makes every Screen that is given the standing drop the person's flood
/// counts.
void pardon(Standing& standing, LiveTime now);

}  // namespace unsaid::moderation
