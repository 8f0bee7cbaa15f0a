// `unsaid batch wbm`, against a plain reader and the recursive algorithm.

#include "agreement/reference.h"
#include "cli/commands.h"
#include "support/command.h"
#include "support/harness.h"
#include "text/lines.h"

namespace unsaid::fuzz {
namespace {

using agreement::Id;
using agreement::Word;

std::optional<agreement::Scenario> read_scenario(std::string_view input) {
  const auto number = [&] { return text::parse_unsigned(text::take_word(input)); };
  const std::uint64_t friends = number().value_or(0);
  const std::optional<std::uint64_t> bad = number();
  if (friends < 2 || friends > input.size() || !bad || *bad > friends) return std::nullopt;

  agreement::Scenario scenario{.members = static_cast<Id>(friends)};
  while (scenario.bad.size() < *bad) {
    const std::uint64_t id = number().value_or(0);
    if (id == 0 || id > friends || std::ranges::count(scenario.bad, id) > 0) return std::nullopt;
    scenario.bad.push_back(static_cast<Id>(id));
  }
  while (scenario.leader_says.size() < friends - 1) {
    const std::string_view word = text::take_word(input);
    if (word != "cat" && word != "hat") return std::nullopt;
    scenario.leader_says.push_back(word == "cat" ? Word::cat : Word::hat);
  }
  if (!text::trim(input).empty()) return std::nullopt;
  return scenario;
}

}  // namespace

void run(std::string_view input) {
  const std::optional<std::string> answer = run_command(cli::batch_wbm_command(), {}, input);
  if (!answer || !is_plain_file(input)) return;
  const std::optional<agreement::Scenario> scenario = read_scenario(input);
  require(scenario.has_value(), "only a well-formed game is answered");
  // The reference takes exponential time.
  if (!scenario || (scenario->members > 8 && scenario->bad.size() > 2) || scenario->members > 20) {
    return;
  }
  const agreement::PlainAgreement plain(*scenario);
  std::string expected;
  for (const Word word : plain.taken()) expected += word == Word::cat ? "cat\n" : "hat\n";
  require_equal(*answer, expected, "the answer is the reference's");
}

}  // namespace unsaid::fuzz
