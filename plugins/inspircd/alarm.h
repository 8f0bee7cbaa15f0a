#pragma once

#include <chrono>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "irc/clock.h"

namespace unsaid::plugin {

/// Turns any amount of trouble into a few notices for the opers: one for each cause, one at the
/// first line that it affects, a reminder each minute, and one when it is over.
class Alarm {
 public:
  static constexpr std::chrono::minutes reminder_interval{1};

  /// Trouble is over once there has been none for this long.
  static constexpr std::chrono::seconds calm{2};

  /// `lines` have been delivered unjudged because of it.
  void raise(std::string_view cause, std::uint64_t lines, irc::Instant now);

  /// Passes on a notice that is not about unjudged lines.
  void tell(std::string_view notice);

  void tick(irc::Instant now);

  /// Each is one line of printable text.
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  std::set<std::string, std::less<>> told_;  // Since the trouble began.
  std::uint64_t lines_ = 0;
  irc::Instant last_raised_;
  irc::Instant last_told_;
  std::vector<std::string> notices_;
};

}  // namespace unsaid::plugin
