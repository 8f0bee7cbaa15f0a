#include <gmock/gmock.h>

#include "r9k/random_chat.h"
#include "r9k/reference.h"
#include "unsaid/r9k.h"

namespace unsaid {
namespace {

using enum Verdict;

TEST(StrictRules, RemoveOnlyWholeNicknamesInTheirOwnCase) {
  Judge judge(Rules::strict, random_secret());
  judge.add_nickname("Ana");
  judge.add_nickname("0cool");
  EXPECT_EQ(judge.normalise("Ana and 0cool  are here."), "and are here.");
  EXPECT_EQ(judge.normalise("!Ana.0cool?"), "!.?");
  EXPECT_EQ(judge.normalise("Ana0cool ana Anaé"), "Ana0cool ana Anaé");
  EXPECT_EQ(judge.normalise("Ana_\tAna"), "_\t");
}

TEST(Judge, CountsALineWithNothingLeftAsAMessage) {
  for (const Rules rules : {Rules::strict, Rules::chat}) {
    Judge judge(rules, random_secret());
    judge.add_nickname("ana");
    EXPECT_EQ(judge.judge("ana ana"), keep);
    EXPECT_EQ(judge.judge(""), block);
  }
}

TEST(Judge, CatchesAWordForWordRepeatWhoeverCameOrWent) {
  Judge judge(Rules::chat, random_secret());
  EXPECT_EQ(judge.judge("ask ana about it"), keep);
  judge.add_nickname("Ana");
  EXPECT_EQ(judge.judge("ask ana about it"), block);
  EXPECT_EQ(judge.judge("ana: thanks a lot"), keep);
  judge.remove_nickname("ANA");
  EXPECT_EQ(judge.judge("ana: thanks a lot"), block);
  EXPECT_EQ(judge.judge("thanks a lot, ana"), keep);
}

TEST(Judge, AgreesWithTheReferenceWhileNicknamesChange) {
  for (const Rules rules : {Rules::strict, Rules::chat}) {
    test::RandomChat chat(3);
    test::Names names;
    test::ReferenceJudge reference(rules);
    Judge judge(rules, random_secret());
    for (int i = 0; i < 5000; ++i) {
      const std::string name = chat.nickname();
      if (names.insert(name).second) {
        judge.add_nickname(name);
      } else {
        names.erase(name);
        judge.remove_nickname(name);
      }
      const std::string message = chat.message();
      ASSERT_EQ(judge.judge(message), reference.judge(message, names)) << message;
    }
  }
}

TEST(Judge, FindsEachOfManyNicknamesAndForgetsThoseThatLeft) {
  Judge judge(Rules::strict, random_secret());
  std::string message;
  std::string left;
  for (int i = 0; i < 30'000; ++i) {
    const std::string name = std::to_string(i) + std::string(static_cast<std::size_t>(i % 20), 'x');
    judge.add_nickname(name);
    message += name + " ";
    if (i % 3 != 0) continue;
    judge.remove_nickname(name);
    left += name + " ";
  }
  EXPECT_TRUE(judge.normalise(message) + " " == left);
}

TEST(Judge, GivesManyMessagesAtOnceTheSameVerdicts) {
  test::RandomChat chat(4);
  std::vector<std::string> messages(5000);
  for (std::string& message : messages) message = chat.message();
  Judge one_by_one(Rules::chat, random_secret());
  std::vector<Verdict> expected(messages.size());
  for (std::size_t i = 0; i < messages.size(); ++i) expected[i] = one_by_one.judge(messages[i]);

  const std::vector<std::string_view> views(messages.begin(), messages.end());
  EXPECT_EQ(Judge(Rules::chat, random_secret()).judge(views), expected);
}

TEST(Judge, SharesAHistoryOnlyUnderTheSameSecret) {
  const std::unique_ptr<History> history = make_memory_history();
  const Secret secret = random_secret();
  EXPECT_EQ(Judge(Rules::chat, secret, *history).judge("hello"), keep);
  EXPECT_EQ(Judge(Rules::chat, secret, *history).judge("hello"), block);
  EXPECT_EQ(Judge(Rules::chat, random_secret(), *history).judge("hello"), keep);
}

TEST(Judge, RefusesAMessagePastTheLimitAndRemembersNothing) {
  Judge judge(Rules::strict, random_secret());
  const std::string huge(message_limit + 1, 'x');
  const std::vector<std::string_view> messages{"hello", huge};
  EXPECT_THROW(judge.judge(messages), std::length_error);
  EXPECT_EQ(judge.judge("hello"), keep);
  EXPECT_EQ(judge.judge(std::string_view(huge).substr(1)), keep);
}

}  // namespace
}  // namespace unsaid
