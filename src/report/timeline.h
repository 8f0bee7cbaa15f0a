#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/share.h"
#include "report/transcript.h"

namespace unsaid::report {

/// The blocked messages of each stretch of a log.
struct Timeline {
  enum class Axis : std::uint8_t {
    calendar,
    clock,     ///< The log has times but no dates.
    position,  ///< It has no times, or no one kind of them.
  };

  struct Period {
    std::string start;  ///< Such as "Apr 2011", "day 2, 06:00" or "1,001".
    Share blocked;
  };

  static constexpr std::int64_t most_periods = 72;

  Axis axis = Axis::position;
  std::string step;             ///< Such as "3 months" or "500 messages".
  std::vector<Period> periods;  ///< All of one size, and empty where the log has a gap.
  std::string span;             ///< Such as "2 Mar 2024 to 9 Mar 2024"; empty without dates.
  std::uint64_t left_out = 0;   ///< The few messages that have no place on the axis.
};

/// `blocked` has a place for each record.
Timeline make_timeline(const std::deque<Record>& records, const std::vector<bool>& blocked);

}  // namespace unsaid::report
