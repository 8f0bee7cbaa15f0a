#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <boost/unordered/unordered_flat_map.hpp>

#include "r9k/fingerprinter.h"
#include "r9k/keyed_hash.h"
#include "store/expiring_history.h"
#include "store/store.h"

namespace unsaid::store {

/// The memory store's lines. A table takes 8 KiB however empty it is, so only the first channels
/// get their own. The rest share, and cost nothing but their lines.
class MemoryHistories {
 public:
  static constexpr std::size_t most_own_tables = 256;

  explicit MemoryHistories(std::size_t threads) : threads_(threads) {}

  /// See Store::history.
  std::unique_ptr<ChannelHistory> open(std::string_view channel, std::optional<Seconds> remember);

  /// Frees the expired lines of the next few tables, and returns whether the round goes on.
  bool sweep(Time now, const Retention& retention);

  using Messages = boost::unordered_flat_map<Fingerprint, std::uint64_t, r9k::KeyedHash>;

 private:
  struct Tables {
    std::unique_ptr<History> lasting;
    Messages lasting_messages;
    std::shared_ptr<TimedLines> expiring;
    Seconds remember{};  ///< Of the latest view of `expiring`.
  };

  std::unique_ptr<LocalHistory> open(Tables& tables, std::optional<Seconds> remember) const;

  std::string next_to_sweep_;
  std::size_t threads_;
  std::map<std::string, Tables, std::less<>> own_;
  std::map<std::optional<Seconds>, Tables> shared_;  // A purge takes all lines by one `remember`.
  r9k::Fingerprinter salter_{random_secret()};
};

}  // namespace unsaid::store
