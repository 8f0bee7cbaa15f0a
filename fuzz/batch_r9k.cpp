// `unsaid batch r9k`, against a plain reader and the reference judge.

#include "cli/commands.h"
#include "r9k/nicknames.h"
#include "r9k/reference.h"
#include "support/command.h"
#include "support/harness.h"
#include "text/lines.h"

namespace unsaid::fuzz {
namespace {

std::optional<std::string> reference(std::string_view input) {
  std::string_view line = text::take_line(input);
  const std::uint64_t nicknames = text::parse_unsigned(text::take_word(line)).value_or(0);
  const std::uint64_t messages = text::parse_unsigned(text::take_word(line)).value_or(0);
  if (nicknames == 0 || messages == 0 || !text::trim(line).empty()) return std::nullopt;

  test::Names names;
  std::uint64_t count = 0;
  for (line = text::trim(text::take_line(input)); !line.empty(); ++count) {
    const std::string_view name = text::take_word(line);
    if (r9k::hidden_separator_in(name)) return std::nullopt;
    names.emplace(name);
  }
  if (count != nicknames) return std::nullopt;

  test::ReferenceJudge judge(Rules::strict);
  std::string answer;
  for (std::uint64_t left = messages; left > 0; --left) {
    if (input.empty() && left > 1) return std::nullopt;
    answer += judge.judge(text::take_line(input), names) == Verdict::keep ? "OSTAVI\n" : "BRISI\n";
  }
  if (!text::trim(input).empty()) return std::nullopt;
  return answer;
}

}  // namespace

void run(std::string_view input) {
  check_batch(cli::batch_r9k_command(), input, reference);
}

}  // namespace unsaid::fuzz
