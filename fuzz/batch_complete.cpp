// `unsaid batch complete`, against a plain reader and a sorted map.

#include "cli/commands.h"
#include "completion/reference.h"
#include "support/command.h"
#include "support/harness.h"
#include "text/lines.h"

namespace unsaid::fuzz {
namespace {

bool is_letter(char byte) {
  return byte >= 'a' && byte <= 'z';
}

std::optional<std::string> press(std::string_view keys, test::PlainCompletion& line) {
  std::string answer;
  for (const char key : keys) {
    if (is_letter(key)) {
      line.type(static_cast<char32_t>(key));
    } else if (key == 'T') {
      line.tab();
    } else if (key == 'B') {
      line.backspace();
    } else if (key == 'E') {
      const std::optional<completion::Id> id = line.enter();
      answer += (id ? std::to_string(*id) : "-1") + "\n";
    } else {
      return std::nullopt;
    }
  }
  return answer;
}

std::optional<std::string> reference(std::string_view input) {
  const std::optional<std::uint64_t> count = text::parse_unsigned(text::take_word(input));
  if (!count) return std::nullopt;
  std::string_view header = input.substr(0, input.find('\n'));
  const std::optional<std::uint64_t> key_count = text::parse_unsigned(text::take_word(header));
  if (key_count) text::take_word(input);

  test::PlainCompletion line(completion::Case::exact);
  for (completion::Id id = 1; id <= *count; ++id) {
    const std::string_view word = text::take_word(input);
    if (word.empty() || !std::ranges::all_of(word, is_letter)) return std::nullopt;
    if (!line.insert({word.begin(), word.end()}, id)) return std::nullopt;
  }
  const std::string_view keys = text::trim(input);
  if (key_count.value_or(keys.size()) != keys.size()) return std::nullopt;
  return press(keys, line);
}

}  // namespace

void run(std::string_view input) {
  check_batch(cli::batch_complete_command(), input, reference);
}

}  // namespace unsaid::fuzz
