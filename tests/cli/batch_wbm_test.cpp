#include "batch_checks.h"

namespace unsaid::test {
namespace {

std::string repeat(std::string_view text, std::size_t times) {
  std::string out;
  for (; times > 0; --times) out += text;
  return out;
}

TEST(BatchWbm, PrintsTheWordOfEachGoodFriend) {
  expect_answer_in_any_form("wbm", "4 1\n1\ncat\nhat\nhat\n", "hat\nhat\nhat\n");
  expect_answer_in_any_form("wbm", "4 2\n2 3\nhat\nhat\nhat\n", "cat\n");
  expect_answer_in_any_form("wbm", "3 2\n3 2\nhat\nhat\n", "");
  expect_answer_in_any_form("wbm", "3 0\nhat\nhat\n", "hat\nhat\n");
}

TEST(BatchWbm, AnswersForAHundredAndForAMillion) {
  for (const std::size_t friends : {100U, 1'000'000U}) {
    expect_answer("wbm",
                  std::to_string(friends) + " 7\n2 3 4 5 6 7 8\n" + repeat("hat\n", friends - 1),
                  repeat("hat\n", friends - 8));
  }
}

TEST(BatchWbm, BadInputNamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1: the input ends before the number of friends"},
      {"10000001 1\n", "line 1: expected the number of friends, from 2 to 10,000,000"},
      {"4 5\n", "line 1: expected the number of bad friends, from 0 to 4, not '5'"},
      {"4 2\n3 3\n", "line 2: ID 3 is repeated"},
      {"4 1\n0\n", "line 2: expected an ID from 1 to 4, not '0'"},
      {"4 1\n4294967298\n", "line 2: expected an ID from 1 to 4, not '4294967298'"},
      {"4 2\n2\nhat\n", "line 3: expected an ID from 1 to 4, not 'hat'"},
      {"4 1\n2\nhat\nbat\nhat\n", "line 4: expected cat or hat, not 'bat'"},
      {"4 1\n2\nhat\nhat\ncat\n", "line 5: a good leader says one word"},
      {"4 1\n2\nhat\nhat\n", "line 4: the input ends before the word for friend 4 of 4"},
      {"3 1\n2\nhat\nhat\nhat\n", "line 5: expected nothing after the word for friend 3"}};
  for (const auto& [input, error] : cases) expect_refusal("wbm", input, error);
}

TEST(BatchWbm, RefusesAnEndlessWordAtOnce) {
  const Outcome outcome = run_unsaid({"batch", "wbm", "/dev/zero"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("line 1: expected the number of friends"));
}

}  // namespace
}  // namespace unsaid::test
