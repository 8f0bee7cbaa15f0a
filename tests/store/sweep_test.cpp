// Freeing what has expired, in channels that nobody uses any more.

#include <array>
#include <map>

#include <gmock/gmock.h>

#include "place.h"
#include "store/sqlite_file.h"

namespace unsaid::store {
namespace {

using namespace std::chrono_literals;

class Sweeping : public testing::TestWithParam<std::string> {
 protected:
  /// Starts a process whose channels all have one `remember`, but for #lasting.
  void start(Writer writer, std::optional<Seconds> usual) {
    if (GetParam() != "memory" || !store) store = open_store(place.address(), Rules::chat);
    remember = [usual](std::string_view channel) {
      return channel == "#lasting" ? std::nullopt : usual;
    };
    store->set_retention({writer, remember});
  }

  void add(const std::string& channel, std::uint64_t first, std::uint64_t count, Seconds at) {
    std::vector<Sighting> sightings;
    for (std::uint64_t i = first; i < first + count; ++i) {
      sightings.push_back({line(i, i).as_said, Time(at)});
    }
    store->history(channel, remember(channel))->add(sightings);
  }

  /// Asked at time 0, a history knows every line that has not been freed.
  bool holds(const std::string& channel, std::uint64_t text) const {
    return store->history(channel, remember(channel))->peek(line(text, text)) == Verdict::block;
  }

  void sweep(Seconds now) const {
    while (store->sweep(Time(now))) {
    }
  }

  Place place{GetParam()};
  std::unique_ptr<Store> store;
  std::function<std::optional<Seconds>(std::string_view)> remember;
};

TEST_P(Sweeping, FreesExpiredLinesOfEveryChannelAfterARestart) {
  constexpr int quiet_channels = 1100;
  start(Writer::serve, 100s);
  store->transact([&] {
    for (int i = 0; i < quiet_channels; ++i) add("#" + std::to_string(i), 1, 2, 0s);
    add("#large", 0, 21'000, 50s);
    add("#large", 21'000, 10, 51s);
    add("#lasting", 1, 1, 0s);
  });
  store->set_standing("#0", "ann", {.strikes = 1});

  start(Writer::serve, 100s);
  sweep(150s);
  for (int i = 0; i < quiet_channels; ++i) ASSERT_FALSE(holds("#" + std::to_string(i), 1)) << i;
  for (std::uint64_t i = 0; i < 21'010; i += i < 21'000 ? 100 : 1) {
    ASSERT_EQ(holds("#large", i), i >= 21'000) << i;
  }
  EXPECT_TRUE(holds("#lasting", 1));
  EXPECT_EQ(store->standing("#0", "ann").strikes, 1);
  if (GetParam() == "sqlite") {
    EXPECT_EQ(Database(place.address()).number("SELECT count(*) FROM channels"), 2);
    EXPECT_EQ(Database(place.address()).number("SELECT count(*) FROM lines"), 11);
  }
}

TEST_P(Sweeping, ComesRoundAgainWithinATenthOfRemember) {
  start(Writer::serve, 100s);
  add("#a", 1, 1, 0s);
  sweep(99s);
  EXPECT_TRUE(holds("#a", 1));
  sweep(109s);
  EXPECT_FALSE(holds("#a", 1));
}

TEST_P(Sweeping, FreesOldPardonsAndNoRecords) {
  start(Writer::serve, std::nullopt);
  // Redis goes by its own clock here.
  const Time now = std::chrono::floor<Seconds>(std::chrono::system_clock::now());
  const std::map<std::string, moderation::Standing> people{
      {"old", {.pardoned_at = now - pardon_lifetime - 1h}},
      {"recent", {.pardoned_at = now - pardon_lifetime + 1h}},
      {"struck", {.strikes = 1, .pardoned_at = Time(1s)}}};
  for (const auto& [person, standing] : people) store->set_standing("#a", person, standing);
  sweep(now.time_since_epoch());
  for (const auto& [person, standing] : people) {
    EXPECT_EQ(store->standing("#a", person) == standing, person != "old") << person;
  }
}

INSTANTIATE_TEST_SUITE_P(Store, Sweeping, testing::Values("memory", "sqlite", "redis", "cluster"),
                         [](const auto& instance) { return instance.param; });

class SweepingShared : public Sweeping {};

TEST_P(SweepingShared, GoesByTheLatestSettingsOfAChannelsOwnModerator) {
  start(Writer::bot, 100s);
  add("#room", 1, 1, 0s);
  start(Writer::bot, 1000s);
  sweep(500s);
  EXPECT_TRUE(holds("#room", 1));

  // Neither a log nor another moderator shortens that.
  start(Writer::logs, 1s);
  add("#room", 2, 1, 0s);
  sweep(500s);
  start(Writer::serve, 1s);
  sweep(999s);
  EXPECT_TRUE(holds("#room", 1) && holds("#room", 2));

  start(Writer::serve, std::nullopt);
  sweep(1000s);
  EXPECT_FALSE(holds("#room", 1) || holds("#room", 2));
}

TEST_P(SweepingShared, AppliesARememberThatWasSetLater) {
  start(Writer::module, std::nullopt);
  add("#room", 1, 1, 0s);
  start(Writer::module, 100s);
  sweep(100s);
  EXPECT_FALSE(holds("#room", 1));
}

TEST_P(SweepingShared, LeavesChannelsFromLogsToTheirOwnRememberOrToServe) {
  start(Writer::logs, 100s);
  add("#brief", 1, 1, 0s);
  start(Writer::logs, std::nullopt);
  add("#learned", 1, 1, 0s);
  sweep(100s);
  EXPECT_FALSE(holds("#brief", 1));
  start(Writer::bot, 1s);
  sweep(100s);
  EXPECT_TRUE(holds("#learned", 1));
  start(Writer::serve, 1s);
  sweep(100s);
  EXPECT_FALSE(holds("#learned", 1));
}

INSTANTIATE_TEST_SUITE_P(Store, SweepingShared, testing::Values("sqlite", "redis"),
                         [](const auto& instance) { return instance.param; });

TEST(SweepingAFile, FreesReceiptsThatNobodyAsksFor) {
  const Place place("sqlite");
  const auto store = open_store(place.address(), Rules::chat);
  const auto history = store->history("#a", {});
  for (const std::uint64_t i : {1U, 2U}) {
    Submission one{"#a", {}, history.get(), "ann", line(i, i), line(i, i).as_said, 100s * i};
    store->desk().record(std::array{&one});
  }
  store->sweep(Time(100s));
  EXPECT_EQ(Database(place.address()).number("SELECT sum(expires) FROM receipts"), 200);
}

}  // namespace
}  // namespace unsaid::store
