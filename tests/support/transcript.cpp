#include "support/transcript.h"

#include <gtest/gtest.h>

#include "text/lines.h"

namespace unsaid::test {

void expect_transcript(std::string_view script, const Player& player) {
  std::string expected;
  std::string actual;
  while (!script.empty()) {
    const std::string_view line = text::trim(text::take_line(script));
    if (line.empty() || line.front() == '#') continue;
    expected.append(line) += '\n';
    if (line.find_first_of("<!=") == 0) continue;
    actual.append(line) += '\n';
    for (const std::string& output : player(line.front(), text::trim(line.substr(1)))) {
      actual.append(text::trim(output)) += '\n';
    }
  }
  EXPECT_EQ(expected, actual);
}

std::vector<std::string> as_sent(std::string_view bytes) {
  std::vector<std::string> lines;
  while (!bytes.empty()) lines.push_back(std::string("< ").append(text::take_line(bytes)));
  return lines;
}

}  // namespace unsaid::test
