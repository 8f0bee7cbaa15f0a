#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "plugin/allowance.h"
#include "plugin/office.h"
#include "r9k/fingerprinter.h"

namespace unsaid::plugin {

/// The server's way to the store, which is on a thread of its own so that a wait can be given up.
class Clerk {
 public:
  /// Returns at once, and opens the store meanwhile.
  Clerk(const std::string& address, Rules rules, std::chrono::milliseconds wait);
  Clerk(const Clerk&) = delete;
  Clerk& operator=(const Clerk&) = delete;

  /// If the thread does not end within `wait`, it is left to finish by itself.
  ~Clerk();

  void set_wait(std::chrono::milliseconds wait) { allowance_ = Allowance(wait); }

  // These two may wait, within the allowance. Without an answer they throw store::StoreError, and
  // `consult` still has the line remembered.
  const r9k::Fingerprinter& fingerprinter();
  Finding consult(const std::shared_ptr<const Terms>& channel, const Line& line,
                  const std::string& person, bool in_bulk);

  /// Never waits.
  void post(Errand errand);

  /// What is wrong with the store, if anything.
  std::optional<std::string> trouble() const;

  // See Office.
  bool is_locked() const { return office_ && office_->is_locked(); }
  bool is_gone() const { return office_ && office_->is_gone(); }

  /// Frees expired data of the memory store. Any other has its own thread for that.
  void tidy(Time now) {
    if (memory_) memory_->tidy(now);
  }

  /// Waits until all that was posted is done, and returns whether that took less than `limit`.
  bool drain(std::chrono::milliseconds limit) { return !office_ || office_->drain(limit); }

 private:
  // The memory store never waits, so it needs no thread. Any other has an office.
  std::optional<Books> memory_;
  std::shared_ptr<Office> office_;
  std::thread thread_;

  Allowance allowance_;
  std::optional<r9k::Fingerprinter> fingerprinter_;
  bool has_waited_to_open_ = false;
  std::future<Finding> overdue_;
};

}  // namespace unsaid::plugin
