#include "text/utf8.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include <unicode/utf8.h>

// ICU's macros narrow integers without casts.
#pragma GCC diagnostic ignored "-Wconversion"

namespace unsaid::text {

std::optional<char32_t> take_character(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto available = static_cast<int>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  int size = 0;
  UChar32 character = 0;
  U8_NEXT(bytes, size, available, character);  // NOLINT(bugprone-inc-dec-in-conditions)
  text.remove_prefix(character < 0 ? 1 : static_cast<std::size_t>(size));
  if (character < 0) return std::nullopt;
  return static_cast<char32_t>(character);
}

void append_character(std::string& out, char32_t character) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  out.append(bytes.data(), size);
}

[[gnu::flatten]] bool is_valid_utf8(std::string_view text) {
  while (!text.empty()) {
    if (!take_character(text)) return false;
  }
  return true;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

}  // namespace unsaid::text
