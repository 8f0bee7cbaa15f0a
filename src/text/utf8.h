#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace unsaid::text {

constexpr bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

/// True for every byte of a UTF-8 character but the first.
constexpr bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// Removes the first character from non-empty `text` and returns it. Where the text does not
/// start with well-formed UTF-8, removes one byte and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);

void append_character(std::string& out, char32_t character);

bool is_valid_utf8(std::string_view text);

/// The number of characters in valid UTF-8.
std::size_t count_characters(std::string_view text);

}  // namespace unsaid::text
