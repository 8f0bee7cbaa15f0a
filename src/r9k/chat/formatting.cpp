#include "r9k/chat/formatting.h"

#include "text/lines.h"

namespace unsaid::r9k::chat {
namespace {

constexpr char32_t palette_colour = 0x03;
constexpr char32_t hex_colour = 0x04;

/// The length of the colour that starts `text`, or 0.
std::size_t colour_size(char32_t code, std::string_view text) {
  if (code == palette_colour) {
    text = text.substr(0, 2);
    return std::min(text.size(), text.find_first_not_of("0123456789"));
  }
  text = text.substr(0, 6);
  const bool hex = text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
  return hex && text.size() == 6 ? 6 : 0;
}

}  // namespace

std::string_view without_action_marker(std::string_view message) {
  if (message == "\1ACTION\1" || message == "\1ACTION") return {};
  if (!text::take_prefix(message, "\1ACTION ")) text::take_prefix(message, "/me ");
  return message;
}

void skip_colour_numbers(char32_t code, std::string_view& rest) {
  if (code != palette_colour && code != hex_colour) return;
  const std::size_t foreground = colour_size(code, rest);
  rest.remove_prefix(foreground);
  if (foreground == 0 || !rest.starts_with(',')) return;
  const std::size_t background = colour_size(code, rest.substr(1));
  if (background > 0) rest.remove_prefix(1 + background);
}

}  // namespace unsaid::r9k::chat
