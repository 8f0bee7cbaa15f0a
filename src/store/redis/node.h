#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/redis/address.h"
#include "store/redis/connection.h"

namespace unsaid::store::redis {

/// The longest that a server may take over one round trip.
inline constexpr std::chrono::seconds silence_limit{5};

/// What each connection starts with.
struct Greeting {
  std::string user;
  std::string password;
  std::uint64_t database = 0;
  std::string_view script;
};

/// One server, and a connection to it that is made again whenever it is needed.
class Node {
 public:
  /// `greeting` must outlive it.
  Node(Endpoint endpoint, const Greeting& greeting)
      : endpoint_(std::move(endpoint)), greeting_(greeting) {}

  const Endpoint& endpoint() const { return endpoint_; }

  /// Connects and greets if need be, and says whether it can take commands. Once a server has
  /// been silent, this hardly waits for it: the greeting stays out, for a later call to find
  /// answered.
  bool prepare(Clock::time_point deadline);

  // These need `prepare` first.
  void queue(const std::vector<std::string>& words);
  void flush() { connection_->flush(); }

  /// Queues the greeting's script. Its first argument is `deadline` by the server's own clock, in
  /// milliseconds, so that it can refuse to run when nobody waits for it any more.
  void queue_script(std::string_view key, const std::vector<std::string>& arguments,
                    Clock::time_point deadline);

  /// The next reply, or else nothing, and then it has hung up.
  std::optional<Reply> receive(Clock::time_point deadline);

  void hang_up(std::string trouble);

  /// What last went wrong, fit to be shown.
  const std::string& trouble() const { return trouble_; }
  bool is_silent() const { return silent_; }

 private:
  enum class Step : std::uint8_t { log_in, select, load_script, read_clock };

  void dial();
  void take_greeting(Step step, const Reply& reply);
  void note_no_reply();

  Endpoint endpoint_;
  const Greeting& greeting_;
  std::unique_ptr<Connection> connection_;
  Clock::time_point dialled_;
  Clock::duration greeting_time_{};
  std::vector<Step> unanswered_;
  std::string script_id_;
  Clock::duration clock_offset_{};
  std::string trouble_;
  bool silent_ = false;
};

/// A server's error, without the arguments that it may quote.
std::string shown_error(const Reply& reply);

}  // namespace unsaid::store::redis
