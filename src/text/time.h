#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace unsaid {

using Seconds = std::chrono::seconds;
using Time = std::chrono::sys_seconds;

namespace text {

/// The longest duration that can be written. Sums of times and durations stay far from overflow.
inline constexpr Seconds longest_duration = std::chrono::days(100 * 365);

/// Reads whole numbers with the units s, m, h, d and w, such as "90s" or "1h 30m".
std::optional<Seconds> parse_duration(std::string_view text);

/// Writes what `parse_duration` reads, such as "4m 16s".
std::string format_duration(Seconds duration);

}  // namespace text
}  // namespace unsaid
