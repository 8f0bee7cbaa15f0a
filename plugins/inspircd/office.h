#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "plugin/books.h"

namespace unsaid::plugin {

/// The queue before the store, and the loop that works it off in order. While the store fails,
/// errands are kept and tried again, for a minute. No lock is held during a call to the store.
class Office {
 public:
  using Duration = irc::Instant::duration;

  /// The most errands in the queue. Past it, lines and strikes are dropped.
  static constexpr std::size_t queue_limit = 500'000;

  Office(std::string address, Rules rules) : address_(std::move(address)), rules_(rules) {}

  /// For the store's thread. Returns once it has been told to close, and has nothing left to do.
  void work();

  // The rest is for any other thread, and waits no longer than `limit`.

  void post(Errand errand);

  /// What is wrong with the store, if anything.
  std::optional<std::string> trouble() const;

  /// Whether another process has long kept the file locked. Lines are judged all the same.
  bool is_locked() const;

  /// Whether the file was deleted or replaced, which only a new Office can get over.
  bool is_gone() const;

  /// Nothing if the store is not open by then.
  std::optional<Secret> await_secret(Duration limit);

  /// Returns whether all that was posted has been done.
  bool drain(Duration limit);

  /// Returns whether `work` has ended.
  bool close(Duration limit);

 private:
  bool holds_lines() { return books_ && !books_->pending().empty(); }
  irc::Instant next_turn() const;
  void take_turn(std::unique_lock<std::mutex>& lock);
  std::optional<std::string> attempt();
  void give_up_answers(const std::string& failure);

  const std::string address_;
  const Rules rules_;

  // Only the store's thread uses these.
  std::optional<Books> books_;
  std::vector<Errand> in_hand_;
  irc::Instant rest_until_;
  irc::Instant next_tidying_;
  irc::Instant keep_until_ = irc::never;
  std::optional<std::string> why_gone_;

  mutable std::mutex mutex_;
  std::condition_variable called_;
  std::condition_variable progressed_;
  std::vector<Errand> queue_;
  std::optional<Secret> secret_;
  std::optional<std::string> failure_;  // Only the store's thread sets it, so may read it freely.
  bool awaited_ = false;                // Somebody is waiting for the queue to be done.
  bool overflowed_ = false;
  bool locked_ = false;
  bool gone_ = false;
  bool draining_ = false;
  bool idle_ = false;
  bool closing_ = false;
  bool closed_ = false;
};

}  // namespace unsaid::plugin
