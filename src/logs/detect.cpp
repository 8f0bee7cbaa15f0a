#include "logs/detect.h"

#include "logs/parser.h"
#include "text/lines.h"

namespace unsaid::logs {

Detection detect_format(std::string_view sample, const JsonFields& fields) {
  Parser parser(Format::irc, fields);
  std::size_t lines = 0;
  std::size_t understood = 0;
  while (!sample.empty() && lines < sample_lines) {
    const std::string_view line = text::take_line(sample);
    if (text::trim(text::without_bom(line)).empty()) continue;
    ++lines;
    if (parser.parse(line).kind != Entry::Kind::unknown) ++understood;
  }
  if (lines == 0) return {Format::automatic};
  return {2 * understood >= lines ? Format::irc : Format::plain};
}

}  // namespace unsaid::logs
