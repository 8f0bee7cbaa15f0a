// Sockets, a timer and signals on one thread. This hides Asio, which is slow to compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "bot/tls.h"
#include "io/descriptor.h"
#include "irc/clock.h"

namespace unsaid::bot {

/// A connection. Its handlers are called from Reactor::run only, and never after `close`.
class Stream {
 public:
  struct End {
    std::string reason;
    bool untrusted = false;  ///< The peer's certificate was at fault.
  };

  struct Handlers {
    std::function<void()> opened;  ///< Not called for one from `adopt`.
    std::function<void(std::string_view)> received;
    std::function<void(const End&)> ended;
  };

  virtual ~Stream() = default;

  /// Queues bytes on an open stream. The caller keeps `unsent` within a limit.
  virtual void send(std::string_view bytes) = 0;
  virtual std::size_t unsent() const = 0;

  /// As Tls::peer_key, once it is open.
  virtual std::optional<council::Key> peer_key() const = 0;

  /// Closes it at once. Dropping the pointer does not.
  virtual void close() = 0;
};

class Reactor {
 public:
  Reactor();
  Reactor(const Reactor&) = delete;
  Reactor& operator=(const Reactor&) = delete;
  ~Reactor();

  /// Tries each address of `host` in turn. `tls` is null for a plain connection.
  std::shared_ptr<Stream> connect(const std::string& host, std::uint16_t port, const Tls* tls,
                                  Stream::Handlers handlers);

  /// Takes over a connected Unix socket.
  std::shared_ptr<Stream> adopt(io::Descriptor socket, Stream::Handlers handlers);

  /// Takes over a TCP socket from `listen`, as the server's end of TLS.
  std::shared_ptr<Stream> secure(io::Descriptor socket, const Tls& tls, Stream::Handlers handlers);

  /// As `accept`, for a TCP port that it opens. Throws std::runtime_error if it cannot.
  void listen(const std::string& host, std::uint16_t port,
              std::function<void(io::Descriptor)> accepted);

  /// Hands over the connections that a listening socket gets, at most 200 a second.
  void accept(io::Descriptor listener, std::function<void(io::Descriptor)> accepted);

  /// Calls `handler` for SIGHUP, SIGINT and SIGTERM.
  void on_signal(std::function<void(int)> handler);

  /// Calls `handler` at each time that `wake_by` asks for.
  void on_wake(std::function<void()> handler);

  /// Asks for a wake-up no later than `time`. One that comes sooner uses the request up.
  void wake_by(irc::Instant time);

  /// Calls `handler` after those that are ready now.
  void soon(std::function<void()> handler);

  /// Calls handlers until `stop`, or until one throws.
  void run();
  void stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace unsaid::bot
