#include <gmock/gmock.h>

#include "reference.h"
#include "unsaid/completion.h"

namespace unsaid::completion {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Dictionary dictionary_of(const std::vector<std::string>& words, Case matching = Case::exact) {
  Dictionary dictionary(matching);
  Id id = 0;
  for (const std::string& word : words) dictionary.insert(word, ++id);
  return dictionary;
}

TEST(InputLine, BackspaceRemovesAWholeCharacterWhetherTypedOrCompleted) {
  InputLine line(dictionary_of({"жар猫"}));
  line.tab();
  line.type("😀");
  for (const char* expected : {"жар猫", "жар", "жа", "ж", "", ""}) {
    line.backspace();
    EXPECT_EQ(line.text(), expected);
  }
}

TEST(InputLine, IgnoringCaseKeepsWhatWasTypedBetweenTabs) {
  InputLine line(dictionary_of({"MirkoPolo", "Mira"}, Case::ignore));
  line.type("mI");
  line.tab();
  line.type("K");
  line.tab();
  EXPECT_EQ(line.text(), "mIrKoPolo");
  EXPECT_EQ(line.enter(), 1U);
}

TEST(InputLine, ListsTheFirstCandidatesAndCountsThemAll) {
  InputLine line(dictionary_of({"mute", "more", "m", "pardon", "m2"}));
  line.type("m");
  EXPECT_EQ(line.candidate_count(), 4U);
  EXPECT_THAT(line.candidates(3), ElementsAre("m", "m2", "more"));
  EXPECT_THAT(line.candidates(0), IsEmpty());
}

TEST(InputLine, KeepsACompletedWordThatIsThenErased) {
  Dictionary dictionary = dictionary_of({"mira"});
  InputLine line(dictionary);
  line.tab();
  dictionary.erase("mira");
  dictionary.insert("mirabel");
  EXPECT_EQ(line.text(), "mira");
  EXPECT_THAT(line.candidates(5), ElementsAre("mirabel"));
}

TEST(InputLine, RefusesBrokenUtf8AndStaysAsItWas) {
  InputLine line(dictionary_of({"ab"}));
  EXPECT_THROW(line.type("a\xD0"), std::invalid_argument);
  EXPECT_EQ(line.text(), "");
}

TEST(InputLine, WalksBackAlongAVeryLongWord) {
  const std::string shared(500'000, 'x');
  InputLine line(dictionary_of({shared + "a", shared + "b"}));
  line.tab();
  for (std::size_t left = shared.size(); left > 1; --left) line.backspace();
  EXPECT_EQ(line.text(), "x");
  line.tab();
  line.type("b");
  EXPECT_EQ(line.enter(), 2U);
}

TEST(InputLine, ReachesTheEndOfTheDeepestTrieThatItsCharactersAllow) {
  std::vector<std::string> words;
  for (std::size_t size = 1; size <= 1000; ++size) words.emplace_back(size, 'x');
  InputLine line(dictionary_of(words));
  EXPECT_EQ(line.candidates(words.size()), words);
  line.type(words.back());
  EXPECT_EQ(line.enter(), 1000U);
}

TEST(Dictionary, RefusesWhatCannotBeAWord) {
  Dictionary dictionary = dictionary_of({"a"});
  EXPECT_THROW(dictionary.insert(""), std::invalid_argument);
  EXPECT_THROW(dictionary.insert("b\xFF"), std::invalid_argument);
  EXPECT_THROW(dictionary.insert(std::string(character_limit, 'b')), std::length_error);
  EXPECT_FALSE(dictionary.erase(""));
  EXPECT_FALSE(dictionary.erase("a\xFF"));
  EXPECT_THAT(InputLine(dictionary).candidates(5), ElementsAre("a"));
}

TEST(Dictionary, KeepsThousandsOfBranchesOfOneNodeInOrder) {
  Dictionary dictionary;
  const auto word = [](char32_t number) { return test::utf8(std::u32string(1, 1 + number)); };
  for (char32_t i = 0; i < 3000; ++i) dictionary.insert(word(i * 7 % 3000));
  for (char32_t i = 1; i < 3000; i += 2) dictionary.erase(word(i));
  std::vector<std::string> expected;
  for (char32_t i = 0; i < 3000; i += 2) expected.push_back(word(i));
  EXPECT_EQ(InputLine(dictionary).candidates(3000), expected);
}

TEST(Dictionary, FollowsAHundredThousandChangingNicknames) {
  constexpr Id present = 100'000;
  const auto nickname = [](Id number) { return "Guest" + std::to_string(number); };
  Dictionary dictionary(Case::ignore);
  InputLine line(dictionary);
  line.type("guest21");
  for (Id number = 0; number < 220'000; ++number) {
    dictionary.insert(nickname(number), number);
    if (number >= present) dictionary.erase(nickname(number - present));
  }
  EXPECT_EQ(dictionary.size(), present);
  EXPECT_EQ(line.candidate_count(), 10'000U);
  EXPECT_THAT(line.candidates(2), ElementsAre("Guest210000", "Guest210001"));
}

}  // namespace
}  // namespace unsaid::completion
