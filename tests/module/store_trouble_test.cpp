#include <filesystem>
#include <optional>

#include <gtest/gtest.h>

#include "module/gatehouse.h"
#include "module/store_lock.h"
#include "support/redis_server.h"

namespace unsaid::test {
namespace {

using namespace std::chrono_literals;

class StoreTrouble : public testing::Test {
 protected:
  /// Ticks until the opers are told something that holds `text`.
  static std::string await_notice(Gatehouse& house, std::string_view text) {
    std::string told;
    wait_until(
        [&] {
          house.pass(1s);
          house.gate.tick(house.now);
          for (const std::string& notice : house.gate.alarm().take_notices()) told += notice + "\n";
          return told.find(text) != std::string::npos;
        },
        [&] { return std::string(text) + " in:\n" + told; });
    return told;
  }

  Scratch folder;
  std::string path = folder.path("store.db");
};

TEST_F(StoreTrouble, LinesAreJudgedWhileTheFileIsLockedAndWrittenLater) {
  Gatehouse house(path);
  EXPECT_EQ(house.say("ann", "before"), passes);
  house.drain();
  {
    const StoreLock lock(path);
    EXPECT_EQ(house.say("bob", "under the lock"), passes);
    EXPECT_EQ(house.say("bob", "before"), first_mute);
    EXPECT_EQ(house.say("bob", "while muted"), "You are muted for another 4s.");
    EXPECT_EQ(house.say("cat", "under the lock"), first_mute);
    EXPECT_EQ(await_notice(house, "keeps the store locked").find("unjudged"), std::string::npos);
    house.pass(10s);
    EXPECT_EQ(house.say("eve", "under the lock"), first_mute);
  }
  await_notice(house, "no longer locked");
  house.drain();
  EXPECT_EQ(store::open_store(path, Rules::chat)->standing("#room", "bob@host").strikes, 1);
  Gatehouse later(path);
  EXPECT_EQ(later.say("fay", "under the lock"), first_mute);
  EXPECT_EQ(later.say("gus", "while muted"), passes);
}

TEST_F(StoreTrouble, ADeletedFileIsReportedAndARehashStartsANewOne) {
  Gatehouse house(path);
  EXPECT_EQ(house.say("ann", "before"), passes);
  house.drain();
  for (const char* const end : {"", "-wal", "-shm"}) std::filesystem::remove(path + end);
  await_notice(house, "rehash to open the store anew");

  house.gate.configure(house.setup(""));
  EXPECT_EQ(house.say("ann", "after"), passes);
  house.drain();
  EXPECT_EQ(Gatehouse(path).say("bob", "after"), first_mute);
}

TEST_F(StoreTrouble, ExpiredLinesGoFromChannelsThatAreClosed) {
  Gatehouse house(path, "remember = '1s'");
  house.now.date -= 1h;
  for (int i = 0; i < 50; ++i) {
    const std::string channel = "#" + std::to_string(i);
    EXPECT_FALSE(
        house.gate.judge(house.gate.open(channel), Gatehouse::person("ann"), "hi", house.now));
    house.gate.close(channel);
  }
  house.drain();
  store::Database file(path);
  wait_until([&] { return file.number("SELECT count(*) FROM lines") == 0; },
             [] { return "the lines to be freed"; });
}

TEST_F(StoreTrouble, ABusyChannelNeedsNoAnswerFromTheStore) {
  Gatehouse house(path);
  EXPECT_EQ(house.say("ann", "long ago"), passes);
  EXPECT_EQ(house.say("bob", "long ago"), first_mute);
  house.make_busy();
  {
    const StoreLock lock(path);
    EXPECT_EQ(house.say("bob", "just now"), "You are muted for another 4s.");
    EXPECT_EQ(house.say("cat", "long ago"), first_mute);
    EXPECT_EQ(house.say("cat", "just now"), "You are muted for another 4s.");
    EXPECT_EQ(house.say("dan", "just now"), passes);
    EXPECT_EQ(house.say("eve", "just now"), first_mute);
  }
  house.drain();
  EXPECT_EQ(store::open_store(path, Rules::chat)->standing("#room", "eve@host").strikes, 1);
}

TEST_F(StoreTrouble, AFileThatIsNoStoreIsLeftAloneUntilItIsPutRight) {
  folder.write("store.db", "somebody's notes");
  Gatehouse house(path);
  EXPECT_EQ(house.say("ann", "a line"), passes);
  EXPECT_EQ(house.say("ann", "a line"), passes);
  await_notice(house, "store.db: is not an unsaid store");
  EXPECT_EQ(read_file(path), "somebody's notes");

  std::filesystem::remove(path);
  await_notice(house, "judging again");
  EXPECT_EQ(house.say("ann", "a line"), passes);
  EXPECT_EQ(house.say("ann", "a line"), first_mute);
}

TEST_F(StoreTrouble, AStoreThatNeverAnswersIsGivenUp) {
  const RedisServer redis({}, "hunter2");
  Gatehouse house("redis://:hunter2@" + redis.endpoint());
  EXPECT_EQ(house.say("ann", "before"), passes);
  house.gate.configure(house.setup("", "20ms"));
  redis.freeze();
  EXPECT_EQ(house.say("bob", "meanwhile"), passes);
  EXPECT_EQ(house.say("bob", "before"), passes);
  const std::string told = await_notice(house, redis.endpoint());
  EXPECT_EQ(told.find("hunter2"), std::string::npos) << told;

  redis.thaw();
  await_notice(house, "judging again");
  house.gate.configure(house.setup(""));
  EXPECT_EQ(house.say("bob", "meanwhile"), first_mute);
}

TEST_F(StoreTrouble, ClosingCommitsWhatIsLeft) {
  {
    Gatehouse house(path);
    house.make_busy();
    EXPECT_EQ(house.say("ann", "last words"), passes);
  }
  EXPECT_EQ(Gatehouse(path).say("bob", "last words"), first_mute);
}

}  // namespace
}  // namespace unsaid::test
