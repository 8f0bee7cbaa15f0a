// The caller's side of channel.lua.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/redis/client.h"
#include "store/redis/header.h"
#include "store/retention.h"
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
inline constexpr Step inspect{"inspect", 3};
inline constexpr Step tidy{"tidy", 2};
inline constexpr Step upgrade{"upgrade", 0};
}  // namespace steps

/// Items for one step, by their number.
struct Items {
  std::size_t count;
  std::function<std::string_view(std::size_t)> channel;
  std::function<void(std::size_t, Arguments&)> append_arguments;
  std::function<void(std::size_t, std::span<const Reply>)> take_results;

  /// For a step that adds lines: the `remember` under which it does.
  std::function<std::optional<Seconds>(std::size_t)> remember;
};

/// A store's channels. Each is one hash, so it lives on one shard and moves between shards whole.
class Channels {
 public:
  /// Creates the store if need be. See `agree_on_header`.
  Channels(Address address, Rules rules);

  Client& client() { return client_; }
  const Header& header() const { return header_; }
  const Retention& retention() const { return retention_; }
  void set_retention(const Retention& retention) { retention_ = retention; }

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
  Retention retention_;
};

/// Appends the arguments that `look_up` and `record` start with: both forms, horizon, time and
/// message.
void append_line(const Line& line, std::optional<Seconds> remember, std::uint64_t message,
                 Arguments& arguments);

/// Reads the letter that starts a receipt or stands alone: k, b, or o for a message's own text.
inline Verdict decode_verdict(const Reply& reply) {
  return reply.text.starts_with('b') ? Verdict::block : Verdict::keep;
}

}  // namespace unsaid::store::redis
