#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace unsaid::text {

inline constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// ASCII white space, whatever the locale.
constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Removes `prefix` from `text` if it is there, and says whether it was.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr std::string_view without_bom(std::string_view text) {
  take_prefix(text, utf8_bom);
  return text;
}

/// Removes the first line from `text` and returns it without its LF or CRLF.
std::string_view take_line(std::string_view& text);

/// Removes the first word, and the white space before it, from `text`. Empty if there is none.
std::string_view take_word(std::string_view& text);

/// `text` without white space at either end.
std::string_view trim(std::string_view text);

/// The value of a word that is all decimal digits and fits 64 bits.
std::optional<std::uint64_t> parse_unsigned(std::string_view word);

}  // namespace unsaid::text
