// The thread that moves a busy server's commits from SQLite's log into its file.

#include "store/checkpointer.h"

#include <filesystem>

#include <gtest/gtest.h>

#include "store/sqlite_file.h"
#include "support/files.h"
#include "support/irc_server.h"

namespace unsaid::test {
namespace {

TEST(Checkpointer, FillsTheFileInTheBackgroundAndKeepsTheLogBounded) {
  const Scratch scratch;
  const std::string path = scratch.path("store.db");
  {
    const store::StoreFile file = store::open_store_file(path, Rules::chat);
    store::Database& database = *file.database;
    const store::Checkpointer checkpointer(database);
    database.execute("CREATE TABLE bulk AS SELECT 0 AS turn, zeroblob(5000000) AS bytes");
    wait_until([&] { return std::filesystem::file_size(path) > 5'000'000; },
               [] { return "a checkpoint"; });
    for (int turn = 0; turn < 20; ++turn) {
      database.execute("UPDATE bulk SET turn = turn + 1, bytes = zeroblob(5000001 + turn)");
    }
    EXPECT_LT(std::filesystem::file_size(path + "-wal"), 80 << 20);
  }
  EXPECT_FALSE(std::filesystem::exists(path + "-wal"));
  const store::StoreFile again = store::open_store_file(path, Rules::chat);
  EXPECT_EQ(again.database->number("SELECT turn FROM bulk"), 20);
  EXPECT_NO_THROW(store::check_store_file(again));
}

}  // namespace
}  // namespace unsaid::test
