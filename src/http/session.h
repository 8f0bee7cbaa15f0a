#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "http/access.h"
#include "http/limits.h"
#include "http/request_reader.h"
#include "http/traffic.h"

namespace unsaid::http {

using Instant = std::chrono::steady_clock::time_point;

/// The life of one connection, without its socket. Whatever its phase, `output` is to be sent
/// first.
class Session {
 public:
  enum class Phase : std::uint8_t {
    idle,       ///< Wants bytes, and has none of a request.
    receiving,  ///< Wants more bytes.
    asking,     ///< Wants `respond`.
    sending,
    lingering,  ///< Has said all. To close on unread bytes could destroy the last response.
    closed,
  };

  /// `access` and `traffic` must outlive it. `user` is as for Access::refusal.
  Session(const Access& access, std::optional<uid_t> user, Limits limits, Traffic& traffic,
          Instant now);

  Phase phase() const { return phase_; }
  const Request& request() const { return reader_.request(); }
  std::string_view output() const { return std::string_view(output_).substr(sent_); }

  void receive(std::string_view bytes, Instant now);
  void respond(const Response& response, Instant now);

  /// Responds, whatever has come so far, and ends the connection.
  void refuse(const Response& response, Instant now);

  /// The first `count` bytes of `output` have gone.
  void sent(std::size_t count, Instant now);

  /// Gives up on a client that has run out of time.
  void expire(Instant now);

  /// Makes the request in hand the last. One that starts in the next moment still counts.
  void wind_down(Instant now);

 private:
  void read_input(Instant now);
  void await_request(Instant now);

  const Access& access_;
  std::optional<uid_t> user_;
  Limits limits_;
  Traffic& traffic_;
  RequestReader reader_;
  std::string input_;
  std::string output_;
  std::size_t sent_ = 0;
  Phase phase_ = Phase::idle;
  Instant began_;
  Instant deadline_;
  bool is_last_ = false;
};

}  // namespace unsaid::http
