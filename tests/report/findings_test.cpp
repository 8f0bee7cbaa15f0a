#include <fmt/core.h>
#include <gmock/gmock.h>

#include "report/page.h"
#include "studied.h"
#include "support/files.h"

namespace unsaid::report {
namespace {

using moderation::Preset;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Findings findings_of(std::string_view log, const config::Settings& settings = {}) {
  const test::Scratch scratch;
  return studied({scratch.write("log", log)}, settings);
}

/// A line of an irc log, some minutes after one in the afternoon.
std::string said(int minute, std::string_view nick, std::string_view words) {
  return fmt::format("[{}:{:02}] <{}> {}\n", 13 + minute / 60, minute % 60, nick, words);
}

TEST(Findings, CountsBlocksAndMutesByPerson) {
  const Findings findings =
      findings_of(said(0, "ann", "hi") + said(0, "bob", "ann: Hi!") + said(0, "bob", "hi") +
                  said(1, "bob", "hi") + said(2, "bob", "hi") + said(3, "bob", "hi") +
                  said(3, "cat", "a line of twenty-nine letters"));
  EXPECT_EQ(findings.toll.blocked, (Share{5, 7}));
  EXPECT_EQ(findings.toll.muted, (Share{1, 3}));
  EXPECT_EQ(findings.blocked_by_length[0], (Share{5, 6}));
  EXPECT_EQ(findings.blocked_by_length[3], (Share{0, 1}));
  EXPECT_THAT(findings.people_by_longest_mute, ElementsAre(0, 1, 0, 0, 0));

  // His second and last repeats come while he is muted.
  ASSERT_EQ(findings.offenders.size(), 1);
  const Fate bob = findings.offenders[0].fate;
  EXPECT_EQ(bob.mutes, 3);
  EXPECT_EQ(bob.longest_mute, Seconds(64));
  EXPECT_EQ(bob.time_muted, Seconds(4 + 16 + 64));

  ASSERT_EQ(findings.lines.size(), 1);
  EXPECT_EQ(findings.lines[0].text, "hi");
  EXPECT_EQ(findings.lines[0].repeats, 5);
  EXPECT_EQ(findings.lines[0].people, 2);
}

TEST(Findings, ABotIsSuggestedButNotASpammerOrAChatterer) {
  std::string log;
  for (int i = 0; i < 40; ++i) {
    const int minute = 11 * i;
    log += said(minute, "asker", fmt::format("!fact{}", i % 5));
    log += said(minute, "helper",
                fmt::format("this is long answer number {} of the usual five", i % 5));
    log += said(minute, "NewsBot2", "no news today");
    log += said(minute, "seller", "buy my wares, they are the very finest in the land");
    log += said(minute, "chatty", "lol");
    log += said(minute, "abbot", fmt::format("thought number {}", i));
  }
  for (int i = 0; i < 40; ++i) log += said(440, "spambot", "spam and eggs");
  EXPECT_EQ(findings_of(log).suggestions.front().toml,
            "preset = \"gentle\"\nexempt = [\n  \"NewsBot2\",\n  \"helper\",\n]\n");
}

TEST(Findings, SmallTalkIsSuggestedButNotAFlood) {
  std::string log;
  for (int i = 0; i < 5; ++i) {
    const std::string nick = fmt::format("guest{}", i);
    log += said(i, nick, "ok") + said(i, nick, "good morning") +
           said(i, nick, fmt::format("new {}", i)) + said(i, nick, fmt::format("more {}", i));
    for (int copy = 0; copy < 20; ++copy) log += said(i, nick, "this flood has five authors");
  }
  const Findings findings = findings_of(log);
  EXPECT_TRUE(findings.lines.front().is_flood());
  EXPECT_EQ(findings.suggestions.back().toml,
            "preset = \"r9k\"\nmin_length = 3\nallowed_phrases = [\n  \"good morning\",\n]\n");
  EXPECT_EQ(findings.suggestions.back().toll.blocked.part, 99);
}

TEST(Findings, APlainLogClaimsNoMutesAndNoFloods) {
  const Findings findings = findings_of("one\ntwo\none\none\none\n");
  EXPECT_EQ(findings.toll.blocked, (Share{3, 5}));
  EXPECT_FALSE(findings.other_preset);
  EXPECT_EQ(findings.timeline.axis, Timeline::Axis::position);
  ASSERT_EQ(findings.suggestions.size(), 1);
  EXPECT_EQ(findings.suggestions[0].preset, Preset::r9k);

  const std::string page = render_page(findings, {.paths = {"-"}});
  EXPECT_THAT(page, HasSubstr("Floods and mutes cannot be told"));
  EXPECT_THAT(page, Not(HasSubstr("People muted")));
}

TEST(Findings, EachChannelHasItsOwnHistoryAndPreset) {
  std::string log;
  for (const char* channel : {"#calm", "#hard", "#hard", "#calm", "#hard"}) {
    log += fmt::format(R"({{"channel":"{}","author":"ann","text":"hi","time":1710000000}})"
                       "\n",
                       channel);
  }
  config::Settings settings;
  settings.channels["#calm"].preset = Preset::gentle;
  const Findings findings = findings_of(log, settings);
  EXPECT_TRUE(findings.mixed_presets);
  EXPECT_EQ(findings.timeline.span, "9 Mar 2024");
  ASSERT_EQ(findings.channels.size(), 2);
  EXPECT_EQ(findings.channels[0].toll.blocked, (Share{2, 3}));
  EXPECT_EQ(findings.channels[1].toll.blocked, (Share{0, 2}));
  EXPECT_EQ(findings.toll.muted, (Share{1, 2}));
}

TEST(Findings, ThePageStaysSmallWhateverTheLogHolds) {
  const std::string wide(2000, '"');
  std::string log;
  for (int i = 0; i < 600; ++i) {
    log += said(i, fmt::format("n{}{}", i % 50, std::string(60, 'n')),
                fmt::format("a{}b {}", wide, i % 200));
  }
  const Findings findings = findings_of(log);
  EXPECT_EQ(findings.toll.blocked.part, 400);
  EXPECT_LT(render_page(findings, {.paths = {"-"}}).size(), 60'000);
}

}  // namespace
}  // namespace unsaid::report
