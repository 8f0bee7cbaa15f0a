#pragma once

#include <string>

namespace unsaid::r9k::chat {

/// True if `replace_decorations` may change or remove this character.
bool is_decorative(char32_t character);

/// Undoes the styles that NFKC leaves: lines through, under and around letters, Arabic stretching,
/// small capitals, letters in black boxes and circles, and typeset apostrophes and hyphens.
void replace_decorations(std::string& text);

}  // namespace unsaid::r9k::chat
