#include <random>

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
  for (const char* const wait : {"100", "0ms", "ms", "-1ms", "1s", "60001ms"}) {
    EXPECT_THROW(plugin::Setup::read("memory", "", wait), text::InputError) << wait;
  }
}

TEST(Snapshot, HoldsWhatTheStoreDoesOfOneChannelUpToItsLimit) {
  for (const std::size_t count : {0U, 1U, 2500U, 5001U}) {
    const test::Scratch folder;
    const std::string path = folder.path("store.db");
    const auto store = store::open_store(path, Rules::chat);
    std::mt19937_64 random(count);
    std::vector<store::Sighting> lines(count);
    const auto standing_of = [](std::size_t i) {
      return moderation::Standing{static_cast<std::uint32_t>(i + 1), 2, 3s, Time(4s)};
    };
    store->transact([&] {
      for (std::size_t i = 0; i < count; ++i) {
        lines[i] = {{random(), random()}, Time(Seconds(i))};
        store->set_standing("#room", std::to_string(i), standing_of(i));
      }
      store->history("#room", std::nullopt)->add(lines);
      store->history("#other", std::nullopt)->add({{{{1, 1}, Time(1s)}}});
      store->set_standing("#other", "stranger", standing_of(0));
    });
    const auto read = [&](std::size_t limit) {
      SnapshotReader reader(path, "#room", limit);
      while (reader.step()) {
      }
      return reader.take();
    };

    const std::unique_ptr<Snapshot> snapshot = read(2 * count);
    ASSERT_TRUE(snapshot);
    for (std::size_t i = 0; i < count; ++i) {
      const auto [high, low] = lines[i].fingerprint;
      ASSERT_EQ(snapshot->last_said({high, low}), lines[i].time);
      ASSERT_EQ(snapshot->last_said({high, low + 1}), std::nullopt);
      ASSERT_EQ(snapshot->standing(std::to_string(i)), standing_of(i));
    }
    EXPECT_EQ(snapshot->last_said({1, 1}), std::nullopt);
    EXPECT_EQ(snapshot->standing("stranger"), moderation::Standing{});
    EXPECT_TRUE(count == 0 || !read(2 * count - 1));
  }
}

}  // namespace
}  // namespace unsaid::plugin
