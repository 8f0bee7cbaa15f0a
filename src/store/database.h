// A thin owner of SQLite's handles. Every failure is a StoreError that names the file.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "text/time.h"

struct sqlite3;
struct sqlite3_stmt;

namespace unsaid::store {

class Database;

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

  /// Runs a statement that returns no rows, and says how many it changed.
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

class Database {
 public:
  /// Opens a file that exists, and reads nothing yet.
  explicit Database(std::string path);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  const std::string& path() const { return path_; }

  /// How long to wait for another process's commit.
  void set_patience(Seconds patience) { patience_ = patience; }

  /// Statements are prepared once. Two runs of the same one must not overlap.
  Query query(std::string_view sql);

  /// The first column of the first row.
  std::int64_t number(std::string_view sql);

  /// Runs statements that have no parameters, waiting for locks even where SQLite would not.
  void execute(const char* sql);

  /// See Store::transact.
  void transact(const std::function<void()>& work);

  /// Calls `hook` after each commit with the pages in the log, instead of making checkpoints.
  void on_commit(std::function<void(int)> hook);

  /// Moves what it can from the log into the file, and returns how many of the log's pages are now
  /// there. A failure loses nothing, so it is not reported.
  int checkpoint();

  /// Whether closing may move commits from the log into the file.
  void checkpoint_on_close(bool allowed);

  /// Has closing leave the -wal and -shm files. Their room lets the store open on a full disk.
  void keep_side_files();

  /// Whether the last failure was that the file is no database at all.
  bool is_not_a_database() const;

 private:
  friend Query;

  static int wait_for_lock(void* self, int attempts);
  void check(int status) const;

  std::string path_;
  Seconds patience_{30};
  sqlite3* handle_ = nullptr;
  std::function<void(int)> on_commit_;
  std::map<std::string, sqlite3_stmt*, std::less<>> statements_;
  std::chrono::steady_clock::time_point waiting_since_;
};

}  // namespace unsaid::store
