#include "store/checkpointer.h"

namespace unsaid::store {
namespace {

constexpr int pages_per_turn = 1000;

/// The log only starts again once all of it has been moved, and for that the writer must pause.
constexpr int most_pages = 16'000;

}  // namespace

Checkpointer::Checkpointer(Database& writer) : writer_(writer), own_(writer.path()) {
  own_.number("PRAGMA user_version");  // A connection finds the log when it first reads.
  writer_.execute("PRAGMA journal_size_limit = 83886080");
  thread_ = std::thread([this] { run(); });
  writer_.on_commit([this](int pages_in_log) { after_commit(pages_in_log); });
}

Checkpointer::~Checkpointer() {
  writer_.on_commit({});
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Checkpointer::after_commit(int pages_in_log) {
  std::unique_lock lock(mutex_);
  if (pages_in_log < pages_moved_) pages_moved_ = 0;  // The log has started again.
  if (pages_in_log >= most_pages) {
    changed_.wait(lock, [this] { return !working_; });
    pages_moved_ = writer_.checkpoint();
  } else if (!working_ && pages_in_log >= pages_moved_ + pages_per_turn) {
    working_ = true;
    changed_.notify_all();
  }
}

void Checkpointer::run() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return working_ || stopping_; });
    if (stopping_) return;
    lock.unlock();
    const int moved = own_.checkpoint();
    lock.lock();
    pages_moved_ = moved;
    working_ = false;
    changed_.notify_all();
  }
}

}  // namespace unsaid::store
