#pragma once

#include <string_view>

namespace unsaid::r9k::chat {

/// True for a folded word that people say without meaning anybody: a frequent English word, a
/// number, or a single character.
bool is_common_word(std::string_view word);

}  // namespace unsaid::r9k::chat
