#include "logs/clock.h"

#include <utility>

#include "logs/stamps.h"

namespace unsaid::logs {
namespace {

using namespace std::chrono_literals;

/// Daylight saving, a corrected clock or lines out of order, rather than a day of silence.
constexpr Seconds longest_step_back = 1h;

/// How late a line from before midnight can come after one from after it.
constexpr Seconds longest_delay = 5min;

/// The longest silence, at its first turn, that shows a 12-hour dial.
constexpr Seconds longest_first_turn = 2h;

}  // namespace

void Clock::start_file(std::string_view path) {
  if (const auto day = date_in_path(path)) start_day(*day, Dial::unknown);
}

void Clock::advance(const Stamp& stamp) {
  if (stamp.day) start_day(*stamp.day, Dial::twenty_four_hours);
  if (!stamp.time_of_day) return;
  const Seconds reading = *stamp.time_of_day;

  if (reading >= 13h && dial_ != Dial::twenty_four_hours) {
    dial_ = Dial::twenty_four_hours;
    origin_ = std::chrono::ceil<std::chrono::days>(origin_);
    if (last_turn_ == 12h) last_turn_ = 0s;
  }
  if (reading_ - reading > longest_step_back) {
    last_turn_ = turn_for(reading_ - reading);
    origin_ += last_turn_;
  } else if (last_turn_ > 0s && reading - reading_ >= last_turn_ - longest_delay) {
    origin_ -= std::exchange(last_turn_, 0s);
  }
  reading_ = reading;
  now_ = origin_ + reading;
}

void Clock::start_day(std::chrono::sys_days day, Dial dial) {
  now_ = origin_ = day;
  reading_ = last_turn_ = 0s;
  dial_ = dial;
  dated_ = true;
}

Seconds Clock::turn_for(Seconds step) {
  // Some 12-hour logs go from 12:59 to 01:00, and others from 11:59 to 00:00.
  if (step > 12h) return 24h;
  if (dial_ == Dial::unknown && 12h - step <= longest_first_turn) dial_ = Dial::twelve_hours;
  return dial_ == Dial::twelve_hours ? 12h : 24h;
}

}  // namespace unsaid::logs
