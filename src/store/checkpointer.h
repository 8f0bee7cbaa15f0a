#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "store/database.h"

namespace unsaid::store {

/// Moves a database's commits from its log into its file on another thread. Left to itself, SQLite
/// does that in a commit, and a busy writer spends a third of its time waiting for the disk.
class Checkpointer {
 public:
  /// `writer` must outlive it.
  explicit Checkpointer(Database& writer);
  Checkpointer(const Checkpointer&) = delete;
  Checkpointer& operator=(const Checkpointer&) = delete;
  ~Checkpointer();

 private:
  void after_commit(int pages_in_log);
  void run();

  Database& writer_;
  Database own_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool working_ = false;
  bool stopping_ = false;
  int pages_moved_ = 0;
  std::thread thread_;
};

}  // namespace unsaid::store
