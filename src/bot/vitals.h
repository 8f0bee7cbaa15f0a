#pragma once

#include <mutex>

#include "guard/guard.h"
#include "http/monitor.h"

namespace unsaid::bot {

/// Serves a guard's /healthz and /metrics, from figures that are at most a second old.
class VitalsBoard {
 public:
  /// Listens, or throws.
  explicit VitalsBoard(http::Access access);

  const std::string& url() const { return monitor_.url(); }

  /// Takes new figures if they are due.
  void tick(guard::Guard& guard, irc::Instant now);
  irc::Instant next_deadline() const { return next_reading_; }

 private:
  http::Vitals latest();

  irc::Instant next_reading_;
  std::mutex mutex_;  // For the next two.
  http::Vitals vitals_{.trouble = "the bot is starting"};
  irc::Instant read_at_ = std::chrono::steady_clock::now();
  http::Monitor monitor_;  // Last, as its thread uses the rest.
};

}  // namespace unsaid::bot
