#include "text/printable.h"

#include <fmt/core.h>

#include "text/utf8.h"

namespace unsaid::text {
namespace {

bool steers_terminal(char32_t c) {
  const bool control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
  const bool direction = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || direction;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<char32_t> character = take_character(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    if (character && !steers_terminal(*character)) {
      out += bytes;
    } else {
      for (const char byte : bytes)
        out += fmt::format("\\x{:02X}", static_cast<std::uint8_t>(byte));
    }
  }
  return out;
}

std::string quote(std::string_view text) {
  constexpr int most_characters = 40;
  std::string_view rest = text;
  for (int taken = 0; taken < most_characters && !rest.empty(); ++taken) take_character(rest);
  text.remove_suffix(rest.size());
  return fmt::format("'{}{}'", printable(text), rest.empty() ? "" : "...");
}

std::string with_commas(std::uint64_t number) {
  return with_commas(std::to_string(number));
}

std::string with_commas(std::string digits) {
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

}  // namespace unsaid::text
