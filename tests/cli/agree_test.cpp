#include <algorithm>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "support/process.h"
#include "text/lines.h"

namespace unsaid::test {
namespace {

using testing::HasSubstr;

Outcome agree(std::string_view flags) {
  std::vector<std::string> arguments{"agree"};
  while (!flags.empty()) arguments.emplace_back(text::take_word(flags));
  return run_unsaid(arguments);
}

TEST(Agree, TellsWhatEachFriendTakesAndWhy) {
  EXPECT_EQ(agree("--friends 6 --bad 2,3 --word hat --explain 4").out,
            R"(6 friends, 2 bad. Friend 1 leads and is good.
Bad friends pass every word on as cat.

Told  Takes  Who
hat   -      2 bad friends (2-3)
hat   cat    3 friends (4-6)

Agreement: held
Leader's word: failed
Guaranteed against any liar: no, that takes 7 friends
Rounds: 3
Messages: 85

How friend 4 decides. Each line is a majority of the word heard and one vote
for each friend on the lines just inside it. Ties and silence count as cat.

from the leader: heard hat, takes cat (1 hat, 4 cat)
  via 2 bad friends (2-3): heard cat, takes cat (unanimous)
  via 2 friends (5-6): heard hat, takes cat (2 hat, 2 cat), each like 5:
    via 2 bad friends (2-3): heard cat, takes cat
    via friend 6: heard hat, takes hat
)");
}

TEST(Agree, AHundredFriendsFitOnAScreen) {
  const std::string out = agree("--friends 100 --bad 2,3,5,8,13,21,34 --word hat --explain 4").out;
  EXPECT_THAT(out, HasSubstr("Rounds: 8\nMessages: 6,978,664,880,441,199\n"));
  EXPECT_THAT(out, HasSubstr("from the leader: heard hat, takes hat (92 hat, 7 cat)\n"));
  EXPECT_LT(std::ranges::count(out, '\n'), 35);
}

TEST(Agree, EachLiarSaysWhatItsNameSays) {
  const auto heard_from_liar = [](const std::string& flags) {
    const auto json = boost::json::parse(agree("--friends 4 --bad 2 --json " + flags).out);
    return json.at("explanation").at("votes").at(0).at("heard");
  };
  EXPECT_EQ(heard_from_liar("--word hat --explain 3"), "cat");
  EXPECT_EQ(heard_from_liar("--word hat --explain 3 --liar flip"), "cat");
  EXPECT_EQ(heard_from_liar("--word cat --explain 3 --liar flip"), "hat");
  EXPECT_EQ(heard_from_liar("--word cat --explain 3 --liar split"), "hat");
  EXPECT_EQ(heard_from_liar("--word hat --explain 4 --liar split"), "cat");
  EXPECT_EQ(heard_from_liar("--word hat --explain 3 --liar silent"), nullptr);
}

TEST(Agree, TheSeedChoosesTheRandomLies) {
  const auto tree = [](const std::string& seed) {
    const std::string flags = "--friends 7 --bad 2,3 --word hat --liar random --explain 4 --json";
    return boost::json::parse(agree(flags + " --seed " + seed).out).at("explanation");
  };
  EXPECT_EQ(tree("1"), tree("1"));
  EXPECT_NE(tree("1"), tree("2"));
}

TEST(Agree, JsonAndDotShowAFailedAgreement) {
  const std::string flags = "--friends 4 --bad 1,2 --words cat,hat,hat --liar split";
  EXPECT_THAT(agree(flags).out, HasSubstr("Agreement: failed\nLeader's word: none"));
  EXPECT_EQ(boost::json::parse(agree(flags + " --json").out), boost::json::parse(R"({
    "liar": "split", "seed": 1, "agreement_held": false, "leaders_word_held": null,
    "guaranteed": false, "rounds": 3, "messages": "15", "friends": [
      {"id": 1, "bad": true, "told": null, "takes": null},
      {"id": 2, "bad": true, "told": "cat", "takes": null},
      {"id": 3, "bad": false, "told": "hat", "takes": "hat"},
      {"id": 4, "bad": false, "told": "hat", "takes": "cat"}]})"));

  const std::string dot = agree(flags + " --dot --explain 4").out;
  EXPECT_THAT(dot, testing::StartsWith("digraph"));
  EXPECT_THAT(dot, HasSubstr("Agreement: failed"));
  EXPECT_THAT(dot, HasSubstr(R"("friend 4\ntakes cat")"));
  EXPECT_THAT(dot, HasSubstr(R"("from the bad leader\nheard hat, takes cat)"));
}

TEST(Agree, AMistakeNamesItsFlagAndItsCause) {
  std::string too_many;
  for (int id = 1; id <= 1001; ++id) too_many += std::to_string(id) + ",";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--friends 5000 --word hat --bad " + too_many, "--bad: more than the limit of 1,000 IDs"},
      {"--word hat", "--friends is required"},
      {"--friends 4", "with --word or --words"},
      {"--friends 1000001 --word hat", "from 2 to 1,000,000"},
      {"--friends 4 --word hat --bad 2,2", "--bad: ID 2 is repeated"},
      {"--friends 4 --word hat --bad 2,x", "--bad: expected an ID from 1 to 4, not 'x'"},
      {"--friends 4 --bad 1 --words hat,cat", "--words: expected 3 words"},
      {"--friends 4 --bad 2 --words hat,cat,hat", "--words: a good leader says one word"},
      {"--friends 4 --word hat --explain 1", "--explain: friend 1 is the leader"},
      {"--friends 4 --word hat --bad 2 --explain 2", "--explain: friend 2 is bad"},
      {"--friends 4 --word hat --explain 5", "--explain: friend 5 is not among the 4"},
      {"--friends 100 --bad 2,3,4 --word hat --liar flip", "limit of 20,000,000 messages"}};
  for (const auto& [flags, error] : cases) {
    const Outcome outcome = agree(flags);
    EXPECT_EQ(outcome.status, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(error));
  }
}

}  // namespace
}  // namespace unsaid::test
