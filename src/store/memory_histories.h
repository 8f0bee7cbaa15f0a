#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "r9k/fingerprinter.h"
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

 private:
  struct Tables {
    std::unique_ptr<History> lasting;
    std::shared_ptr<TimedLines> expiring;
  };

  std::unique_ptr<ChannelHistory> open(Tables& tables, std::optional<Seconds> remember) const;

  std::size_t threads_;
  std::map<std::string, Tables, std::less<>> own_;
  std::map<std::optional<Seconds>, Tables> shared_;  // A purge takes all lines by one `remember`.
  r9k::Fingerprinter salter_{random_secret()};
};

}  // namespace unsaid::store
