#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "guard/guard.h"

namespace unsaid::guard {

/// What Tab makes of the last word of a line.
struct Completion {
  static constexpr std::size_t candidate_limit = 40;

  std::string word;  ///< Extended as far as its candidates agree. A sole one has its own spelling.
  std::size_t count = 0;
  std::vector<std::string> candidates;  ///< The first few.
};

/// Completes a command, a channel or a member's nickname, whichever the command takes there.
Completion complete(Guard& guard, std::string_view line);

}  // namespace unsaid::guard
