// Strikes by a live clock, which has fractions of a second where a Standing has none.
#pragma once

#include <algorithm>
#include <chrono>

#include "moderation/standing.h"

namespace unsaid::moderation {

/// As `strike`. A mute is never shorter than it is said to be, and a warning silences nobody.
inline Sanction strike_live(const Policy& policy, Standing& standing, LiveTime now) {
  const Time second = std::chrono::floor<Seconds>(now);
  if (standing.is_muted(second)) return {};
  const Sanction sanction = strike(policy, standing, std::chrono::ceil<Seconds>(now));
  if (sanction.kind == Sanction::Kind::warning) standing.muted_until = second;
  return sanction;
}

/// What to say is left of a mute: never more than it was said to be, and zero only if it is over.
inline Seconds mute_left(const Standing& standing, LiveTime now) {
  if (!standing.is_muted(std::chrono::floor<Seconds>(now))) return {};
  return std::max(Seconds(1), standing.muted_until - std::chrono::ceil<Seconds>(now));
}

}  // namespace unsaid::moderation
