// How a Reason is put into words.
#pragma once

#include <string_view>

#include "moderation/screen.h"

namespace unsaid::moderation {

inline constexpr text::Names<Verdict, 2> verdict_names{{"keep", "block"}};

/// Why a line is blocked, as a clause for its author.
constexpr std::string_view cause_of(Reason reason) {
  if (reason == Reason::flood) return "you keep sending that line";
  if (reason == Reason::raid) return "several people have just sent that line";
  return "that line has been said before";
}

}  // namespace unsaid::moderation
