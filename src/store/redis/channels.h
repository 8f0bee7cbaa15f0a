// The caller's side of channel.lua.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/redis/client.h"
#include "store/redis/header.h"
#include "text/time.h"

namespace unsaid::store::redis {

using Arguments = std::vector<std::string>;

/// A step of the script, and the number of results that it gives for an item.
struct Step {
  std::string_view name;
  std::size_t results;
};

namespace steps {
inline constexpr Step look_up{"look_up", 3};
inline constexpr Step record{"record", 1};
inline constexpr Step settle{"settle", 3};
inline constexpr Step add{"add", 0};
inline constexpr Step forget{"forget", 1};
inline constexpr Step sweep{"sweep", 1};
}  // namespace steps

/// Items for one step, by their number.
struct Items {
  std::size_t count;
  std::function<std::string_view(std::size_t)> channel;
  std::function<void(std::size_t, Arguments&)> append_arguments;
  std::function<void(std::size_t, std::span<const Reply>)> take_results;
};

/// A store's channels. Each is one hash, so it lives on one shard and moves between shards whole.
class Channels {
 public:
  /// Creates the store if need be. See `agree_on_header`.
  Channels(Address address, Rules rules);

  Client& client() { return client_; }
  const Header& header() const { return header_; }

  /// Takes the items of each channel in order. Each happens once, even if a reply is lost. All
  /// channels share a round trip, for up to several hundred items of each.
  void run(Step step, const Items& items);

  /// The same for one item. Returns its results.
  std::vector<Reply> run(Step step, std::string_view channel, const Arguments& arguments);

 private:
  std::vector<Reply> call(std::vector<Request>& requests);
  void restore_header();

  Client client_;
  Header header_;
  std::string stamp_ = header_.stamp();
  std::string caller_;
  std::uint64_t serial_ = 0;
};

/// Appends the arguments that `look_up` and `record` start with: both forms, horizon and time.
void append_line(const Line& line, std::optional<Seconds> remember, Arguments& arguments);

/// Reads the letter that starts a receipt or stands alone.
inline Verdict decode_verdict(const Reply& reply) {
  return reply.text.starts_with('b') ? Verdict::block : Verdict::keep;
}

}  // namespace unsaid::store::redis
