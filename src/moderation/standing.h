#pragma once

#include <cstdint>

#include "moderation/policy.h"

namespace unsaid::moderation {

/// One person's record in one channel. The default is a clean one.
struct Standing {
  std::uint32_t strikes = 0;
  std::uint32_t warnings = 0;  ///< Given since the record was last clean.
  Seconds next_mute{};         ///< Before clean time is taken off.
  Time muted_until;            ///< Or the time of the last warning. Clean time counts from here.

  bool is_muted(Time now) const { return muted_until != Time{} && now < muted_until; }
  bool operator==(const Standing&) const = default;
};

struct Sanction {
  enum class Kind : std::uint8_t { none, warning, mute };

  Kind kind = Kind::none;
  Seconds duration{};

  bool operator==(const Sanction&) const = default;
};

/// Records a blocked line, and returns what it earns: nothing if its author is already muted.
Sanction strike(const Policy& policy, Standing& standing, Time now);

}  // namespace unsaid::moderation
