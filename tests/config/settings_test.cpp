#include "config/settings.h"

#include <gmock/gmock.h>

#include "support/files.h"
#include "text/input_error.h"

namespace unsaid::config {
namespace {

using namespace std::chrono_literals;
using moderation::Offence;
using moderation::Policy;
using moderation::Preset;

Settings read(std::string_view content) {
  return read_settings(test::Scratch().write("unsaid.toml", content));
}

std::string refusal(std::string_view content) {
  try {
    read(content);
  } catch (const text::InputError& error) {
    const std::string message = error.what();
    return message.substr(message.find("unsaid.toml"));
  }
  return "accepted";
}

TEST(Settings, TheShippedExampleIsValidAndShowsTheTrueDefaults) {
  const std::string example = test::read_file(test::project_file("packaging/unsaid.toml"));
  std::string enabled = example;
  for (std::size_t at = 0; (at = enabled.find("\n#", at)) != std::string::npos; ++at) {
    if (enabled[at + 2] != ' ') enabled.erase(at + 1, 1);
  }
  ASSERT_NE(enabled, example);
  for (const Settings& settings : {read(example), read(enabled)}) {
    EXPECT_TRUE(settings.policy_for("#room") == Policy::of(Preset::gentle));
    EXPECT_EQ(settings.policy_for("#r9k").strike_on, Offence::repeat);
    EXPECT_TRUE(settings.rules == Rules::chat && !settings.bot.dry_run);
  }
}

TEST(Settings, SetEveryFieldOfThePolicy) {
  const Settings settings = read(R"(
strike_on = "flood"
warnings = 1
first_mute = "2s"
mute_factor = 3
longest_mute = "1h 30m"
halve_after = "5h"
flood_copies = 6
flood_window = "7m"
short_length = 8
short_copies = 9
short_window = "10s"
command_prefixes = ["."]
raid_length = 11
raid_authors = 12
raid_window = "13s"
min_length = 14
allowed_phrases = ["hi"]
allowed_prefixes = ["?"]
crowd_size = 15
exempt = ["bot"]
remember = "2w"
common_words = ["nicht"]
)");
  const Policy expected{
      Offence::flood, 1,  2s, 3,   90min, 5h,     6,     7min, 8,       9,        10s,
      {"."},          11, 12, 13s, 14,    {"hi"}, {"?"}, 15,   {"bot"}, 24h * 14, {"nicht"}};
  EXPECT_TRUE(settings.policy_for("#any") == expected);
}

TEST(Settings, LayAChannelOverAllChannelsOverThePreset) {
  const std::string file = R"(min_length = 5
remember = "1d"
[channels."#Help"]
remember = "forever"
preset = "gentle"
)";
  for (const std::string& saved : test::saved_other_ways(file)) {
    Settings settings = read(saved);
    EXPECT_TRUE(settings.policy_for("#other") == (Policy{.min_length = 5, .remember = 24h}));
    EXPECT_TRUE(settings.policy_for("#hELP") ==
                (Policy{.strike_on = Offence::flood, .first_mute = 30s, .min_length = 5}));
    settings.force_preset(Preset::r9k);
    EXPECT_TRUE(settings.policy_for("#help") == Policy{.min_length = 5});
  }
}

TEST(Settings, FindPathsFromTheFilesFolder) {
  const test::Scratch scratch;
  const Settings settings =
      read_settings(scratch.write("etc/a.toml", "store = 'x.db'\nnicks = '/n'"));
  EXPECT_EQ(settings.store, scratch.path("etc/x.db"));
  EXPECT_EQ(settings.nicks, "/n");
  EXPECT_EQ(read("store = 'memory'").store, "memory");
}

TEST(Settings, FindPathsFromTheHomeFolder) {
  ::setenv("HOME", "/home/ann", 1);
  EXPECT_EQ(read("store = '~/x.db'").store, "/home/ann/x.db");
  ::unsetenv("HOME");
  EXPECT_THAT(refusal("store = '~/x.db'"), testing::HasSubstr("HOME is not set"));
}

TEST(Settings, DotsInTextsAndCommentsAreNoKeys) {
  const Settings settings = read(R"(# .........
    exempt = ["\".........", '.........', '''it's
.........'''])");
  EXPECT_EQ(settings.policy_for("").exempt.size(), 3);
}

TEST(Settings, NameTheLineAndTheNearestSetting) {
  EXPECT_EQ(refusal("\nmin_lenght = 3"),
            "unsaid.toml: line 2: there is no setting 'min_lenght'; the nearest is 'min_length'");
  EXPECT_THAT(refusal("[channels.a]\n\nPhrases = []"),
              testing::EndsWith("line 3: there is no setting 'Phrases' in the table 'a'; the "
                                "nearest is 'allowed_phrases'"));
  EXPECT_THAT(refusal("[chanels.a]"), testing::EndsWith("the nearest is 'channels'"));
  EXPECT_THAT(refusal("[channel.'#a']"), testing::HasSubstr("[channels.\"#name\"]"));
}

TEST(Settings, SayWhatAnIllTypedValueShouldBe) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"warnings = '2'",
       "line 1: 'warnings' takes a whole number from 0 to 1,000, not the text '2'"},
      {"warnings = -1", "not -1"},
      {"warnings = 1001", "not 1001"},
      {"first_mute = 4", "takes a duration"},
      {"halve_after = '0s'", "takes a duration"},
      {"remember = 'always'", "\"forever\" or a duration"},
      {"preset = 'soft'", R"(one of "r9k", "gentle", not the text 'soft')"},
      {"store = 'localhost:6379'", "write redis://HOST:PORT"},
      {"widen_after = 1", "takes 2 or more, or 0 for never"},
      {"exempt = 'bot'", "takes a list"},
      {"exempt = [\n'a',\n3]", "line 3: 'exempt' takes some text in quotes, not 3"},
      {"channels = 3", "takes a table"},
      {"[channels.a]\n[channels.A]", "line 2: this channel already has a table"},
      {"\n\npreset = gentle", "line 3: "},
      {"[channels.#a]", "needs quotes"},
      {"channel = #a", "needs quotes"},
      {"exempt = [Юля]", "line 1: "},
      {"é = 1", "line 1: "},
      {"[!]", "line 1: "},
      {"[[\n", "line 1: "},
      {"a.b.c.d.e.f.g.h = 1", "no setting 'a'"},
      {"\n[a.'b'.\"c\".d.e.f.g.h.i]", "line 2: a dotted key is longer than the limit of 8 parts"},
      {"exempt = [\"\"\"a\"\"\"\", '\\'] # it's\na.b.c.d.e.f.g.h.i = 1", "line 2: a dotted key"},
      {std::string(settings_limit + 1, '\n'), "larger than the limit"},
  };
  for (const auto& [content, message] : cases) {
    EXPECT_THAT(refusal(content), testing::HasSubstr(message));
  }
}

TEST(Durations, RoundTrip) {
  for (const char* written : {"0s", "4m 16s", "1d", "400d 1h 1s"}) {
    EXPECT_EQ(text::format_duration(text::parse_duration(written).value_or(-1s)), written);
  }
  for (const char* bad :
       {"", "5", "s", "1x", "-1s", "1.5h", "1 2s", "36501d", "99999999999999999w"}) {
    EXPECT_FALSE(text::parse_duration(bad)) << bad;
  }
}

}  // namespace
}  // namespace unsaid::config
