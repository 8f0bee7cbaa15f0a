// Rows that several parts of the SQLite store read or write.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "moderation/standing.h"
#include "store/database.h"
#include "store/retention.h"

namespace unsaid::store {

/// From the columns strikes, warnings, next_mute, muted_until and pardoned_at, starting at `first`.
inline moderation::Standing read_standing(const Query& row, int first) {
  return moderation::decode_standing([&] { return row.number(first++); });
}

/// From the columns writer and remember, starting at `first`.
inline ChannelRetention read_retention(const Query& row, int first) {
  ChannelRetention retention{writer_names.find(row.text(first))};
  if (row.number(first + 1) > 0) retention.remember = Seconds(row.number(first + 1));
  return retention;
}

inline void write_retention(Database& database, std::int64_t channel,
                            const ChannelRetention& retention) {
  database.query("UPDATE channels SET writer = ?, remember = ? WHERE id = ?")
      .bind(retention.writer ? writer_names[*retention.writer] : "")
      .bind(retention.remember.value_or(Seconds(0)).count())
      .bind(channel)
      .run();
}

struct ChannelRow {
  std::int64_t id;
  ChannelRetention retention;
};

/// Do not keep the result: a failed commit or a sweep can take the row away.
inline std::optional<ChannelRow> find_channel_row(Database& database, std::string_view name) {
  Query row = database.query("SELECT id, writer, remember FROM channels WHERE name = ?");
  if (!row.bind(name).next()) return std::nullopt;
  return ChannelRow{row.number(0), read_retention(row, 1)};
}

}  // namespace unsaid::store
