#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "http/access.h"
#include "http/limits.h"
#include "http/message.h"
#include "http/traffic.h"

namespace unsaid::http {

/// An HTTP/1.1 server on one thread. It works in rounds: it gathers the requests that have arrived,
/// at most one from each connection, has them answered together, and only then sends the responses.
class Server {
 public:
  /// Fills in each response. An exception from it ends `run`.
  using Handler = std::function<void(std::span<Exchange>, const Traffic&)>;

  /// Listens, or throws std::runtime_error. Throws text::InputError if there is no token and the
  /// system cannot tell one user's connections from another's.
  Server(Access access, Limits limits, Handler handler);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// Such as "http://127.0.0.1:8080". If port 0 was asked for, it has the one that was given.
  const std::string& url() const;

  /// From now on SIGTERM or SIGINT makes it stop listening, and finish the requests in hand. A
  /// second one is like `stop`.
  void finish_on_signals();

  /// Runs `task` between rounds, whether or not there are requests: first at once, and then after
  /// each pause that it returns. A server has at most one such task.
  void repeat(std::function<std::chrono::milliseconds()> task);

  void run();

  /// Makes `run` return at once. Any thread may call it.
  void stop();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace unsaid::http
