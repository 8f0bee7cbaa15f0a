#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/database.h"
#include "store/retention.h"

namespace unsaid::store {

/// Goes round all of a file's channels and receipts, and frees what has expired. An index on the
/// time would double the file, so it reads a slice at a time, and locks only to delete.
class SqliteSweeper {
 public:
  /// All three must outlive it.
  SqliteSweeper(Database& database, const Retention& retention, SweepSchedule& schedule)
      : database_(database), retention_(retention), schedule_(schedule) {}

  /// Returns whether the round goes on.
  bool step(Time now);

 private:
  using Key = std::vector<std::uint8_t>;

  struct Channel {
    std::int64_t id;
    std::string name;
    ChannelRetention retention;
  };

  /// Rows whose keys are above `after`, up to `last`.
  struct Slice {
    Key after;
    Key last;
    std::int64_t rows = 0;
    Time earliest;
  };

  struct Task {
    Channel channel;
    ChannelRetention updated;
    std::optional<Time> horizon;  ///< Lines of the slice that were last said by then go.
    Slice slice;
  };

  std::vector<Channel> next_channels();
  Slice read_slice(Query& summary, std::int64_t most);
  bool sweep_channels(Time now);
  void carry_out(const Task& task);
  bool sweep_receipts(Time now);
  void sweep_pardons(Time now);

  Database& database_;
  const Retention& retention_;
  SweepSchedule& schedule_;
  bool at_receipts_ = false;
  std::int64_t next_channel_ = 0;
  Key swept_to_;
};

}  // namespace unsaid::store
