#include "logs/clock.h"

namespace unsaid::logs {

void Clock::start_file(std::string_view /*path*/) {}

void Clock::advance(const Stamp& stamp) {
  if (!stamp.time_of_day) return;
  const Time last = now_.value_or(Time{});
  Time time = std::chrono::floor<std::chrono::days>(last) + *stamp.time_of_day;
  if (time < last) time += std::chrono::days(1);
  now_ = time;
}

}  // namespace unsaid::logs
