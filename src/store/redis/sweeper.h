#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "store/redis/channel_scan.h"
#include "store/redis/channels.h"
#include "store/retention.h"

namespace unsaid::store::redis {

/// Goes round all of a store's channels, frees what has expired, and removes those left empty.
class Sweeper {
 public:
  /// Both must outlive it.
  Sweeper(Channels& channels, SweepSchedule& schedule) : channels_(channels), schedule_(schedule) {}

  /// Takes at most three round trips. Returns whether the round goes on.
  bool step(Time now);

 private:
  struct Task {
    std::string channel;
    std::string stored;   ///< Its retention, as it was read.
    std::string updated;  ///< What that is to become.
    std::optional<Seconds> lifetime;
    std::uint64_t fields;
    std::string cursor = "0";
    bool done = false;
  };

  void plan(const std::vector<std::string>& names);
  void carry_out(Time now);

  Channels& channels_;
  SweepSchedule& schedule_;
  std::optional<ChannelScan> scan_;
  std::deque<Task> tasks_;
};

}  // namespace unsaid::store::redis
