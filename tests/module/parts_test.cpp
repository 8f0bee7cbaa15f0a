#include <gtest/gtest.h>

#include "plugin/gate.h"
#include "support/files.h"
#include "text/input_error.h"

namespace unsaid::plugin {
namespace {

using namespace std::chrono_literals;
using Notices = std::vector<std::string>;

TEST(Allowance, ASlowStoreGetsHalfOfTheTimeAndAHealthyOneAllThatItNeeds) {
  Allowance allowance(100ms);
  irc::Instant now(1h);
  EXPECT_EQ(allowance.available(now), 100ms);
  for (int i = 0; i < 1000; ++i) allowance.spend(1ms);
  EXPECT_EQ(allowance.available(now), 100ms);

  // Each line takes all that it may, and the next comes 10 ms later.
  Allowance::Duration waited{};
  for (int i = 0; i < 1000; ++i) {
    const Allowance::Duration wait = allowance.available(now);
    allowance.spend(wait);
    waited += wait;
    now += wait + 10ms;
  }
  EXPECT_LE(waited, (now - irc::Instant(1h)) / 2 + 100ms + 1000 * Allowance::healthy);
  EXPECT_EQ(allowance.available(now + 200ms), 100ms);
}

TEST(Alarm, TellsOfEachCauseOnceThenRemindsEachMinute) {
  Alarm alarm;
  irc::Instant now(1h);
  for (int second = 0; second <= 60; ++second, now += 1s) {
    alarm.raise("locked\r\nQUIT", 100, now);
    alarm.tick(now);
  }
  alarm.raise("full", 0, now);
  alarm.tick(now + Alarm::calm);
  alarm.tick(now + 1h);
  EXPECT_EQ(
      alarm.take_notices(),
      (Notices{R"(unsaid is delivering lines unjudged: locked\x0D\x0AQUIT)",
               R"(unsaid is still delivering lines unjudged, 6,100 so far: locked\x0D\x0AQUIT)",
               "unsaid is delivering lines unjudged: full",
               "unsaid is judging again, after 6,100 lines delivered unjudged"}));
}

TEST(Setup, TheTagWinsOverTheFileAndBadValuesAreRefused) {
  const test::Scratch folder;
  const std::string file = folder.write("unsaid.toml", "store = 'from-file.db'");
  EXPECT_EQ(plugin::Setup::read("", file, "").store, folder.path("from-file.db"));
  EXPECT_EQ(plugin::Setup::read("memory", file, "").store, "memory");
  EXPECT_EQ(plugin::Setup::read("memory", "", "250ms").wait, 250ms);
  EXPECT_THROW(plugin::Setup::read("", "", ""), text::InputError);
  EXPECT_THROW(plugin::Setup::read("redis://127.0.0.1:port", "", ""), text::InputError);
  EXPECT_THROW(plugin::Setup::read("127.0.0.1:6379", "", ""), text::InputError);
  for (const char* const wait : {"100", "0ms", "ms", "-1ms", "1s", "60001ms"}) {
    EXPECT_THROW(plugin::Setup::read("memory", "", wait), text::InputError) << wait;
  }
}

}  // namespace
}  // namespace unsaid::plugin
