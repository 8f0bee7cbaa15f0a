#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <string>
#include <string_view>

#include "store/store.h"

namespace unsaid::http {

using Log = std::function<void(std::string_view)>;

/// Keeps a failing store from holding up a server. One that fails quickly is tried again with each
/// round. One that fails slowly is left to another thread until it is quick again, and meanwhile
/// every round fails at once.
class StoreWatch {
 public:
  /// The longest that the store may wait for a lock or a reply.
  static constexpr Seconds patience{1};

  /// `store` must outlive it, and be used only through `attempt`.
  StoreWatch(store::Store& store, Log log);
  StoreWatch(const StoreWatch&) = delete;
  StoreWatch& operator=(const StoreWatch&) = delete;
  ~StoreWatch();

  /// Runs `work` as one commit, and says whether that succeeded.
  bool attempt(const std::function<void()>& work);

  /// For `work` that asks how the store is. After a failure, that includes whether it takes writes.
  void probe();

  /// Calls Store::sweep, unless the store is being waited for, and returns what that does. A
  /// failure is logged, and fails no request.
  bool sweep(Time now);

  /// Whether it has failed in the last few seconds.
  bool is_troubled() const {
    return failures_ > 0 && std::chrono::steady_clock::now() < troubled_until_;
  }

  bool was_up() const { return up_; }
  std::uint64_t failures() const { return failures_; }

 private:
  bool is_recovering();
  void touch();
  void wait_for_recovery();

  store::Store& store_;
  Log log_;
  bool up_ = true;
  std::uint64_t failures_ = 0;
  std::chrono::steady_clock::time_point troubled_until_;
  std::chrono::steady_clock::time_point quiet_until_;
  bool reported_ = false;
  std::string sweep_failure_;
  std::atomic<bool> stopping_ = false;
  std::future<void> recovery_;  // While it runs, the store is its alone.
};

}  // namespace unsaid::http
