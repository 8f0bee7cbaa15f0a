#pragma once

#include <string_view>

namespace unsaid::r9k::chat {

/// The text of an action, as IRC sends it or as people type it. Any other message is unchanged.
std::string_view without_action_marker(std::string_view message);

/// Removes the numbers that follow an IRC colour code from `rest`. Other codes have none.
void skip_colour_numbers(char32_t code, std::string_view& rest);

}  // namespace unsaid::r9k::chat
