#include "guard/reply.h"

#include <fmt/chrono.h>

#include "r9k/chat/formatting.h"
#include "text/lines.h"
#include "text/windows_1252.h"

namespace unsaid::guard {

std::string format_time(Time time) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time_t{time.time_since_epoch().count()}));
}

std::string plain_text(std::string_view message) {
  constexpr std::string_view codes = "\x01\x02\x03\x04\x0F\x11\x16\x1D\x1E\x1F";
  std::string plain = text::take_prefix(message, "\1ACTION") ? "/me" : "";
  while (!message.empty()) {
    const char c = message.front();
    message.remove_prefix(1);
    if (codes.find(c) == std::string_view::npos) {
      plain += c;
    } else {
      r9k::chat::skip_colour_numbers(static_cast<unsigned char>(c), message);
    }
  }
  return text::to_utf8(plain);
}

}  // namespace unsaid::guard
