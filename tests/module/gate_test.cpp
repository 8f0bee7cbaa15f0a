#include <future>
#include <map>
#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "module/gatehouse.h"
#include "support/redis_server.h"

namespace unsaid::test {
namespace {

using namespace std::chrono_literals;
using moderation::Exemption;

TEST(Gate, MutesLongerEachTimeAndForgetsWhatTheMutedSay) {
  Gatehouse house("memory");
  house.pass(300ms);
  EXPECT_EQ(house.say("ann", "hello there"), passes);
  EXPECT_EQ(house.say("bob", "Hello, there!"), first_mute);
  house.pass(1s);
  EXPECT_EQ(house.say("bob", "something new"), "You are muted for another 3s.");
  house.pass(3s);
  EXPECT_EQ(house.say("bob", "hello there"), "You are muted for another 1s.");
  house.pass(700ms);
  EXPECT_EQ(house.say("bob", "something new"), passes);
  EXPECT_EQ(house.say("bob", "hello there"),
            "That line has been said before. You are muted for 16s.");
}

TEST(Gate, AWarningBlocksTheLineButSilencesNobody) {
  Gatehouse house("memory", "warnings = 1");
  house.pass(300ms);
  EXPECT_EQ(house.say("ann", "one"), passes);
  EXPECT_EQ(house.say("ann", "one"),
            "That line has been said before. This is a warning: repeats earn a mute.");
  EXPECT_EQ(house.say("ann", "two"), passes);
  EXPECT_EQ(house.say("ann", "two"), first_mute);
}

TEST(Gate, TheServersWordOnAnExemptionComesBeforeModesButNotNames) {
  struct Case {
    std::string settings;
    plugin::Speaker speaker;
    bool exempt;
  };
  const std::vector<Case> cases{
      {"", {{.nick = "a"}}, false},
      {"", {{.modes = "o"}}, true},
      {"", {{.modes = "v"}}, true},
      {"", {{.bot = true}}, false},
      {"", {{.service = true}}, true},
      {"exempt_ops = false", {{.modes = "o"}}, false},
      {"exempt_voiced = false", {{.modes = "v"}}, false},
      {"exempt_bots = true", {{.bot = true}}, true},
      {"exempt_ops = false", {{.modes = "o"}, Exemption::granted}, true},
      {"", {{.modes = "ov", .bot = true}, Exemption::refused}, false},
      {"exempt = ['Ann']", {{"ANN", "u", "h"}}, false},
      {"exempt = ['Ann!*@h']", {{"ANN", "u", "h"}, Exemption::refused}, true},
      {"exempt = ['ann']", {{.nick = "a", .account = "Ann"}}, true},
      {"exempt = ['u@h']", {{"a", "u", "h"}}, true},
  };
  for (const auto& [settings, speaker, exempt] : cases) {
    SCOPED_TRACE(settings + " " + speaker.user.modes);
    Gatehouse house("memory", settings);
    EXPECT_EQ(house.say(speaker, "a line"), passes);
    EXPECT_EQ(house.say(speaker, "a line"), exempt ? passes : first_mute);
    EXPECT_EQ(house.say("other", "a line"), first_mute);
  }
}

TEST(Gate, LinesFromOtherServersPassAndCountTowardsARaid) {
  Gatehouse house("memory", "preset = 'gentle'");
  const std::string advert = "visit our fine network for the very best chat there is";
  for (const char* const nick : {"a", "b", "c", "d"}) {
    EXPECT_EQ(house.say({.user = {nick, nick, "far"}, .remote = true}, advert), passes);
  }
  EXPECT_EQ(house.say("local", advert),
            "Several people have just sent that line. You are muted for 30s.");
}

TEST(Gate, NewSettingsApplyAtOnceAndUnchangedOnesKeepTheFloodCounts) {
  Gatehouse house("memory", "preset = 'gentle'");
  const std::string line = "a line of more than twenty characters";
  EXPECT_EQ(house.say("ann", line), passes);
  EXPECT_EQ(house.say("ann", line), passes);
  house.gate.configure(house.setup("preset = 'gentle'"));
  EXPECT_EQ(house.say("ann", line), "You keep sending that line. You are muted for 30s.");
  house.gate.configure(house.setup("[channels.'#ROOM']\nfirst_mute = '1m'"));
  EXPECT_EQ(house.say("bob", line), "That line has been said before. You are muted for 1m.");
}

TEST(Gate, APardonClearsTheFloodCounts) {
  const Scratch folder;
  Gatehouse house(folder.path("store.db"), "preset = 'gentle'");
  const std::string line = "a line of more than twenty characters";
  const std::string muted = "You keep sending that line. You are muted for 30s.";
  for (const std::string_view answer : {passes, passes, std::string_view(muted)}) {
    EXPECT_EQ(house.say("ann", line), answer);
  }
  house.drain();
  store::open_store(folder.path("store.db"), Rules::chat)
      ->update_standing("#room", "ann@host", [&](moderation::Standing& standing) {
        moderation::pardon(standing, house.now.date);
      });
  for (const std::string_view answer : {passes, passes, std::string_view(muted)}) {
    EXPECT_EQ(house.say("ann", line), answer);
  }
}

TEST(Gate, TellsOfExemptEntriesThatMatchNobody) {
  Gatehouse house("memory", "exempt = ['*!*@staff.example']\n[channels.'#a']\nexempt = ['ubottu']");
  house.gate.check_exempt(true);
  EXPECT_THAT(house.gate.alarm().take_notices(), testing::IsEmpty());
  house.gate.check_exempt(false);
  EXPECT_THAT(house.gate.alarm().take_notices(),
              testing::ElementsAre(testing::HasSubstr("ubottu")));
}

TEST(Gate, OtherRulesOnTheSameFileAreRefusedAndTheOldOnesStay) {
  const Scratch folder;
  Gatehouse house(folder.path("store.db"));
  EXPECT_EQ(house.say("ann", "hello"), passes);
  EXPECT_THROW(house.gate.configure(house.setup("rules = 'strict'")), std::runtime_error);
  EXPECT_NE(house.say("bob", "HELLO"), passes);
}

TEST(Gate, AQuietChannelSeesAnotherProcessAtOnce) {
  const Scratch folder;
  Gatehouse one(folder.path("store.db"));
  Gatehouse two(folder.path("store.db"));
  two.now = one.now;
  EXPECT_EQ(one.say("ann", "first"), passes);
  one.drain();
  EXPECT_EQ(two.say("bob", "first"), first_mute);
  two.drain();
  EXPECT_EQ(one.say("bob", "second"), "You are muted for another 4s.");

  one.make_busy();
  EXPECT_EQ(two.say("ann", "third"), passes);
  two.drain();
  one.pass(2 * plugin::Mirror::burst * plugin::Mirror::pace);
  EXPECT_EQ(one.say("cat", "third"), first_mute);
}

TEST(Gate, ABusyChannelSeesAnotherProcessWithinTheMirrorsLifetime) {
  const Scratch folder;
  Gatehouse one(folder.path("store.db"));
  Gatehouse two(folder.path("store.db"));
  one.make_busy();
  EXPECT_EQ(two.say("ann", "elsewhere"), passes);
  two.drain();
  one.pass(plugin::Mirror::lifetime);
  one.make_busy();
  EXPECT_EQ(one.say("bob", "elsewhere"), first_mute);
}

TEST(Gate, OnRedisOneCopyPassesHoweverBusyTheServersAre) {
  const RedisServer redis;
  constexpr int lines = 3 * plugin::Mirror::burst;
  const auto race = [&](const std::string& side) {
    Gatehouse house(redis.url());
    int passed = 0;
    for (int i = 0; i < lines; ++i) {
      if (house.say(side + std::to_string(i), fmt::format("line {}", i)) == passes) ++passed;
    }
    return passed;
  };
  std::future<int> east = std::async(std::launch::async, race, "east");
  const int west = race("west");
  EXPECT_EQ(east.get() + west, lines);
}

TEST(Gate, TheLinesOfABurstCountAtOnceAndReachTheFileUnasked) {
  const Scratch folder;
  Gatehouse house(folder.path("store.db"));
  house.make_busy();
  EXPECT_EQ(house.say("ann", "one"), passes);
  EXPECT_EQ(house.say("ann", "two"), passes);
  house.pass(1s);
  EXPECT_EQ(house.say("bob", "one"), first_mute);

  store::Database file(folder.path("store.db"));
  wait_until([&] { return file.number("SELECT count(*) FROM lines") == house.fillers() + 2; },
             [] { return "the lines to be written"; });
}

/// Bursts and lulls, so that lines are judged from the store, from snapshots and between the two.
TEST(Gate, AgreesWithAPlainReferenceAtAnyPace) {
  const Scratch folder;
  Gatehouse house(folder.path("store.db"), "remember = '10m'\nmute_factor = 1\nfirst_mute = '2s'");
  house.room().members().arrive("zed");
  std::map<unsigned long, Time> last_said;
  std::map<unsigned long, Time> muted_until;
  std::mt19937 random(1);
  for (int i = 0; i < 12'000; ++i) {
    if (random() % 600 == 0) house.pass(std::chrono::milliseconds(random() % 20'000));
    if (random() % 500 == 0) house.drain();
    if (i == 6000) house.pass(500s);
    const unsigned long author = random() % 300;
    const unsigned long line = random() % 12'000;
    const Time now = std::chrono::floor<Seconds>(house.now.date);

    std::string expected(passes);
    if (now < muted_until[author]) {
      expected = "You are muted";
    } else if (std::exchange(last_said[line], now) > now - 10min) {
      expected = "That line has been said before. You are muted for 2s.";
      muted_until[author] = std::chrono::ceil<Seconds>(house.now.date) + 2s;
    }
    const std::string answer = house.say(fmt::format("user{}", author),
                                         fmt::format("{}line {}", i % 3 == 0 ? "zed: " : "", line));
    ASSERT_EQ(answer.substr(0, expected.size()), expected) << "at " << i;
  }
}

}  // namespace
}  // namespace unsaid::test
