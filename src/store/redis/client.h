#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/redis/router.h"

namespace unsaid::store::redis {

/// A command on one key. It must be safe to run twice, since a reply can be lost.
struct Request {
  std::string key;
  std::vector<std::string> words;
  bool scripted = false;     ///< `words` are only the arguments for the client's script.
  std::optional<Slot> slot;  ///< Where to send a command that has no key.
};

/// Takes requests to a server or to the shards of a cluster, and sees them through lost
/// connections, redirects and failovers.
class Client {
 public:
  /// No call waits longer, whatever its patience.
  static constexpr std::chrono::seconds patience_limit{120};

  /// `script` must outlive it. Throws text::InputError for a bad password file, and StoreError if
  /// no node of a cluster answers.
  explicit Client(Address address, std::string_view script = "");

  const Address& address() const { return address_; }
  const Router& router() const { return router_; }

  /// PREFIX:NAME.
  std::string key(std::string_view name) const;

  /// How long a call may take. Only a cluster is waited for longer than `silence_limit`.
  void set_patience(Clock::duration patience);

  /// Runs them in any order, in one round trip if all is well. No reply is an error. If it throws
  /// StoreError, any of them may have run. After that, calls that need the same node fail without
  /// waiting, until it is back or replaced.
  std::vector<Reply> run(std::span<const Request> requests);

  /// Runs the command `NAME KEY ARGUMENT...`.
  Reply command(std::string name, const std::string& key, std::vector<std::string> arguments = {});

  /// Runs a script that is too rare to be kept on the server.
  Reply evaluate(std::string_view script, const std::string& key,
                 std::vector<std::string> arguments);

  /// Throws StoreError, which names the store.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  struct Errand;

  void attempt(std::vector<Errand>& errands, Clock::time_point deadline);
  void take(Errand& errand, Reply reply);
  Node& node_for(const Errand& errand) const;
  bool worth_retrying(const Errand& errand, int attempts, Clock::time_point deadline);
  [[noreturn]] void give_up(const Errand& errand);

  Address address_;
  Router router_;
  Clock::duration patience_ = silence_limit;
  std::set<const Node*> given_up_;
};

}  // namespace unsaid::store::redis
