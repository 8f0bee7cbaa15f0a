// Stores that several processes use at once. Threads stand for them, each with a store of its own.

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <latch>

#include <gtest/gtest.h>

#include "place.h"

namespace unsaid::store {
namespace {

constexpr std::size_t racers = 4;

class SharedStore : public testing::TestWithParam<std::string> {
 protected:
  /// Has the racers open the new store together, and then run `work` together.
  void race(const std::function<void(Store&, std::size_t)>& work) const {
    std::latch start(racers);
    std::array<std::future<void>, racers> runs;
    for (std::size_t i = 0; i < racers; ++i) {
      runs[i] = std::async(std::launch::async, [&, i] {
        start.arrive_and_wait();
        work(*open_store(place.address(), Rules::chat), i);
      });
    }
    for (std::future<void>& run : runs) run.get();
  }

  Place place{GetParam()};
};

TEST_P(SharedStore, HasOneSecret) {
  std::array<Secret, racers> secrets{};
  race([&](Store& store, std::size_t i) { secrets[i] = store.secret(); });
  EXPECT_EQ(std::ranges::count(secrets, open_store(place.address(), Rules::chat)->secret()),
            racers);
  EXPECT_NE(secrets[0], Secret{});
}

TEST_P(SharedStore, KeepsOneCopyOfEachLine) {
  std::array<std::atomic<int>, 300> kept{};
  race([&](Store& store, std::size_t racer) {
    for (std::size_t i = 0; i < kept.size(); ++i) {
      // Each racer addresses the line to somebody else.
      const Line said = line(1000 * (racer + 1) + i, i);
      if (record(*store.history("#" + std::to_string(i % 7), {}), said) == Verdict::keep) ++kept[i];
    }
  });
  for (const std::atomic<int>& copies : kept) ASSERT_EQ(copies.load(), 1);
}

TEST_P(SharedStore, CountsEveryStrikeOnce) {
  race([](Store& store, std::size_t) {
    for (int i = 0; i < 100; ++i) {
      store.update_standing("#a", "ann", [](moderation::Standing& ann) { ++ann.strikes; });
    }
  });
  EXPECT_EQ(open_store(place.address(), Rules::chat)->standing("#a", "ann").strikes, 100 * racers);
}

TEST_P(SharedStore, SettlesEachTicketOnce) {
  race([](Store& store, std::size_t) {
    for (std::uint64_t i = 0; i < 100; ++i) {
      Submission retry{.channel = "#a", .person = "ann", .ticket = line(i, i).as_said};
      retry.retry_window = Seconds(1000);
      retry.answer = "struck";
      while (!retry.settled) {
        ++retry.new_standing.emplace(retry.standing).strikes;
        store.desk().settle(std::array{&retry});
      }
    }
  });
  EXPECT_EQ(open_store(place.address(), Rules::chat)->standing("#a", "ann").strikes, 100);
}

TEST(SharedFile, AWriterThatWaitsComesBeforeTheNextCommitOfAnother) {
  const Place place("sqlite");
  const auto busy = open_store(place.address(), Rules::chat);
  const auto waiting = open_store(place.address(), Rules::chat);
  const io::Descriptor log(::open((place.address() + "-wal").c_str(), O_RDONLY | O_CLOEXEC));
  const auto is_queued = [&] {
    return ::flock(log.get(), LOCK_EX | LOCK_NB) != 0 || ::flock(log.get(), LOCK_UN) != 0;
  };
  for (std::uint32_t turn = 1; turn <= 5; ++turn) {
    std::future<void> other;
    busy->transact([&] {
      other = std::async(std::launch::async,
                         [&] { waiting->set_standing("#a", "ann", {.strikes = turn}); });
      test::wait_until(is_queued, [] { return "the other writer to wait"; });
    });
    busy->transact([&] { EXPECT_EQ(busy->standing("#a", "ann").strikes, turn); });
  }
}

INSTANTIATE_TEST_SUITE_P(Store, SharedStore, testing::Values("sqlite", "redis", "cluster"),
                         [](const auto& instance) { return instance.param; });

}  // namespace
}  // namespace unsaid::store
