#include "io/pipeline.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <limits>
#include <mutex>
#include <thread>

namespace unsaid::io {
namespace {

constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

/// One run of a pipeline. Pieces are numbered as they are read, and take turns by that number.
class Run {
 public:
  explicit Run(const Pipeline& pipeline) : pipeline_(pipeline), turns_(pipeline.stages.size()) {}

  void work(std::size_t worker) {
    std::uint64_t piece = 0;
    try {
      while (read(worker, piece) && carry(worker, piece)) {
      }
    } catch (...) {
      fail(piece, std::current_exception());
    }
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool read(std::size_t worker, std::uint64_t& piece) {
    piece = next_piece_++;
    if (!await(read_turn_, piece)) return false;
    ended_ = ended_ || !pipeline_.read(worker);
    const bool filled = !ended_;
    pass(read_turn_);
    return filled;
  }

  bool carry(std::size_t worker, std::uint64_t piece) {
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      const bool in_order = pipeline_.stages[i].order == Pipeline::Order::input;
      if (in_order && !await(turns_[i], piece)) return false;
      pipeline_.stages[i].run(worker);
      if (in_order) pass(turns_[i]);
    }
    return true;
  }

  /// Waits for a piece's turn. False if an earlier piece has failed.
  bool await(const std::atomic<std::uint64_t>& turn, std::uint64_t piece) {
    const auto over = [&] { return turn == piece || failed_piece_ < piece; };
    // Most waits are shorter than it takes to fall asleep and be woken.
    const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (!over() && std::chrono::steady_clock::now() < patience) std::this_thread::yield();
    if (!over()) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, over);
    }
    return failed_piece_ > piece;
  }

  void pass(std::atomic<std::uint64_t>& turn) {
    {
      const std::scoped_lock lock(mutex_);
      ++turn;
    }
    changed_.notify_all();
  }

  void fail(std::uint64_t piece, std::exception_ptr failure) {
    {
      const std::scoped_lock lock(mutex_);
      if (piece > failed_piece_) return;
      failed_piece_ = piece;
      failure_ = std::move(failure);
    }
    changed_.notify_all();
    if (pipeline_.interrupt) pipeline_.interrupt();
  }

  const Pipeline& pipeline_;
  std::atomic<std::uint64_t> next_piece_ = 0;
  std::atomic<std::uint64_t> read_turn_ = 0;
  std::vector<std::atomic<std::uint64_t>> turns_;
  bool ended_ = false;  // Belongs to whoever has the turn to read.

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::uint64_t> failed_piece_ = never;
  std::exception_ptr failure_;
};

}  // namespace

void Pipeline::run(std::size_t threads) const {
  Run run(*this);
  {
    std::vector<std::jthread> others;
    for (std::size_t worker = 1; worker < threads; ++worker) {
      others.emplace_back([&run, worker] { run.work(worker); });
    }
    run.work(0);
  }
  run.rethrow_failure();
}

std::size_t default_threads() {
  // The stages that run in order leave no work for more.
  constexpr int most_of_use = 4;
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  return static_cast<std::size_t>(std::clamp(CPU_COUNT(&allowed), 1, most_of_use));
}

}  // namespace unsaid::io
