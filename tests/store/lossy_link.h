#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

#include "io/descriptor.h"

namespace unsaid::test {

/// Relays one connection at a time to a Redis on loopback, and can lose a reply.
class LossyLink {
 public:
  explicit LossyLink(std::uint16_t server_port);
  LossyLink(const LossyLink&) = delete;
  LossyLink& operator=(const LossyLink&) = delete;
  ~LossyLink();

  std::string url() const { return "redis://127.0.0.1:" + std::to_string(port_); }

  /// Passes on the next command that has this word, and hangs up when the server answers it.
  void lose_reply_to(const std::string& word);

  int losses() const { return losses_; }

 private:
  void relay(const io::Descriptor& client, const io::Descriptor& server);

  io::Descriptor listener_;
  std::uint16_t port_ = 0;
  std::mutex mutex_;
  std::string marker_;
  std::atomic<int> losses_ = 0;
  std::jthread thread_;
};

}  // namespace unsaid::test
