#pragma once

#include <span>
#include <string_view>

namespace unsaid::r9k::chat {

/// True for a folded word that people say without meaning anybody: a frequent word of a major
/// language, a number, or a single character.
bool is_common_word(std::string_view word);

/// The frequent words of each language but English, between white space.
std::span<const std::string_view> other_languages();

}  // namespace unsaid::r9k::chat
