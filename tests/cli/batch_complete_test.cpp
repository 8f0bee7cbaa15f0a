#include <random>

#include "batch_checks.h"
#include "completion/reference.h"

namespace unsaid::test {
namespace {

TEST(BatchComplete, AnswersEachEnterWithEitherFirstLine) {
  expect_answer_in_any_form("complete", "3\nabc\nabd\nbcd\nabTE\n", "-1\n");
  expect_answer_in_any_form("complete", "2\nmute\npardon\nBpTEmxxBBTEE\n", "2\n1\n-1\n");
  expect_answer_in_any_form("complete", "2 5\nmute\npardon\npTEmE\n", "2\n-1\n");
  expect_answer_in_any_form("complete", "0\nTaBE\n", "-1\n");
}

TEST(BatchComplete, NoKeysMeansNoOutput) {
  expect_answer_in_any_form("complete", "1\nmute\n", "");
  expect_answer_in_any_form("complete", "1 0\nmute\n", "");
}

TEST(BatchComplete, BadInputNamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1: the input ends before the number of commands"},
      {"-1\n", "line 1: expected the number of commands, from 0 to 10,000,000, not '-1'"},
      {"10000001\n", "line 1: expected the number of commands"},
      {"2\nab\n\nab\nE\n", "line 4: repeated command 'ab'"},
      {"2\nab\n", "line 2: the input ends before command 2 of 2"},
      {"2\nab\naTE\n", "line 3: expected command 2 of 2, in letters a to z, not 'aTE'"},
      {"1\nab\ncd\nE\n", "line 4: expected nothing after 1 command and the keys, not 'E'"},
      {"1\nab\nTEX\n", "line 3: key 3 is 'X', but the keys are a to z, T, B and E"},
      {"1\nab\né\n", "line 3: key 1 is 'é'"},
      {"1\nab\n\x1B[2J\n", "line 3: key 1 is '\\x1B'"},
      {"1 3\nab\nTE\n", "line 3: expected 3 keys, as the first line says, not 2"}};
  for (const auto& [input, error] : cases) expect_refusal("complete", input, error);
}

TEST(BatchComplete, NamesTheFile) {
  const Scratch scratch;
  const std::string path = scratch.write("keys.txt", "1\nab\n?\n");
  EXPECT_THAT(run_unsaid({"batch", "complete", path}).err, testing::HasSubstr(path + ": line 3"));
}

TEST(BatchComplete, TakesVeryLongCommandsAndLines) {
  const std::string shared(500'000, 'x');
  const std::string detour = std::string(200'000, 'q') + std::string(200'001, 'B');
  expect_answer("complete", "2\n" + shared + "a\n" + shared + "b\nT" + detour + "TbETE", "2\n-1\n");
}

// Enough commands for the walks that fetch ahead, and enough bytes for many reads.
TEST(BatchComplete, MatchesTheReferenceOnASeededLargeInput) {
  std::mt19937_64 dice(1);
  PlainCompletion plain(completion::Case::exact);
  std::vector<std::u32string> commands;
  std::string input = "20000\n";
  while (commands.size() < 20'000) {
    std::u32string command(1 + dice() % 9, U' ');
    for (char32_t& letter : command) letter = static_cast<char32_t>('a' + dice() % 26);
    if (!plain.insert(command, static_cast<completion::Id>(commands.size() + 1))) continue;
    commands.push_back(command);
    input += utf8(command) + "\n";
  }

  std::string expected;
  for (const std::u32string& command : commands) {
    const std::u32string typed = command.substr(0, 3 + dice() % 4);
    for (const char32_t letter : typed) plain.type(letter);
    input += utf8(typed);
    if (typed.size() > 3 && dice() % 4 == 0) {
      plain.backspace();
      input += 'B';
    }
    plain.tab();
    input += "TE";
    const std::optional<completion::Id> id = plain.enter();
    expected += (id ? std::to_string(*id) : "-1") + "\n";
  }
  expect_answer("complete", input, expected);
}

}  // namespace
}  // namespace unsaid::test
