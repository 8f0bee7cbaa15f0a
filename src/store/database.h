// A thin owner of SQLite's handles. Every failure is a StoreError that names the file.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "text/time.h"

struct sqlite3;
struct sqlite3_stmt;

namespace unsaid::store {

class Database;
class FileWatch;
class WriterQueue;

using Bytes = std::span<const std::uint8_t>;

/// One run of a statement. Text and bytes that are bound to it must outlive it.
class Query {
 public:
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query();

  /// Binds the next parameter.
  Query& bind(std::int64_t number);
  Query& bind(Time time) { return bind(time.time_since_epoch().count()); }
  Query& bind(std::string_view text);
  Query& bind(Bytes bytes);

  /// Moves to the next row, or returns false at the end.
  bool next();

  /// Runs a statement that changes rows, and says how many. See Database::transact.
  std::int64_t run();

  // These last until the next row.
  std::int64_t number(int column) const;
  Time time(int column) const { return Time(Seconds(number(column))); }
  std::string_view text(int column) const;
  Bytes bytes(int column) const;

 private:
  friend Database;
  Query(Database& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}

  Database& database_;
  sqlite3_stmt* statement_;
  int bound_ = 0;
};

/// How far checkpoints have got, by any connection.
struct CheckpointState {
  std::array<std::uint32_t, 2> salt{};  ///< Changes whenever the log starts again.
  std::uint32_t attempted = 0;          ///< Pages of the log.
  std::uint32_t moved = 0;

  bool is_idle() const { return attempted == moved; }
  bool operator==(const CheckpointState&) const = default;
};

/// A connection. Until `start_writing` it checkpoints only as the last one to close.
class Database {
 public:
  /// Opens a file that exists, and reads nothing yet.
  explicit Database(std::string path);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  const std::string& path() const { return path_; }

  /// How long to wait for another process's commit.
  void set_patience(std::chrono::milliseconds patience) { patience_ = patience; }

  /// For a database in WAL mode. From now on a commit waits its turn among other writers, makes
  /// checkpoints, and throws StoreGone unless its files are still in their place.
  void start_writing();

  /// Throws StoreGone if the files are no longer in their place.
  void check_files();

  /// Statements are prepared once. Two runs of the same one must not overlap.
  Query query(std::string_view sql);

  /// The first column of the first row.
  std::int64_t number(std::string_view sql);

  /// Runs statements that have no parameters, waiting for locks even where SQLite would not.
  void execute(const char* sql);

  /// See Store::transact.
  void transact(const std::function<void()>& work);

  /// Moves what it can from the log into the file, unless another connection is writing. A failure
  /// loses nothing, so it is not reported.
  void checkpoint();

  /// Checkpoints, if this connection has committed before the last call and not since.
  void checkpoint_if_idle();

  /// A commit that leaves this many pages in the log is followed by a checkpoint.
  void set_checkpoint_interval(int pages) { checkpoint_interval_ = pages; }

  /// Whether closing may move commits from the log into the file.
  void checkpoint_on_close(bool allowed);

  /// Has closing leave the -wal and -shm files. Their room lets the store open on a full disk.
  void keep_side_files();

  /// Whether the last failure was that the file is no database at all.
  bool is_not_a_database() const;

  /// The path with all links resolved. The -wal and -shm files are beside it.
  std::string real_path() const;

  /// Whether `real_path` no longer leads to the open file.
  bool has_moved() const;

  /// Up to `most` bytes of the open file itself, whatever the log holds.
  std::string read_start(std::size_t most) const;

  CheckpointState checkpoint_state() const;

 private:
  friend Query;

  static int wait_for_lock(void* self, int attempts);
  void check(int status) const;
  void begin();
  bool move_log(std::chrono::milliseconds patience);
  bool files_are_in_place();

  std::string path_;
  std::chrono::milliseconds patience_ = Seconds(30);
  sqlite3* handle_ = nullptr;
  std::map<std::string, sqlite3_stmt*, std::less<>> statements_;
  std::chrono::steady_clock::time_point waiting_since_;

  // From `start_writing` on.
  std::unique_ptr<Database> checkpointer_;
  std::unique_ptr<WriterQueue> queue_;
  std::unique_ptr<FileWatch> watch_;
  std::optional<std::string> gone_;
  int checkpoint_interval_ = 1000;
  int pages_in_log_ = 0;  // As of this connection's last commit, or 0 after its checkpoint.
  bool committed_lately_ = false;
};

}  // namespace unsaid::store
