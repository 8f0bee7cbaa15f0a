#include "store/sqlite_sweeper.h"

#include <utility>

#include "store/sqlite_rows.h"

namespace unsaid::store {
namespace {

constexpr std::int64_t rows_per_step = 10'000;
constexpr std::int64_t channels_per_step = 1000;

}  // namespace

bool SqliteSweeper::step(Time now) {
  if (!at_receipts_) at_receipts_ = !sweep_channels(now);
  if (!at_receipts_ || sweep_receipts(now)) return true;
  at_receipts_ = false;
  sweep_pardons(now);
  return false;
}

std::vector<SqliteSweeper::Channel> SqliteSweeper::next_channels() {
  std::vector<Channel> channels;
  Query row = database_.query(
      "SELECT id, name, writer, remember FROM channels WHERE id >= ? ORDER BY id LIMIT ?");
  row.bind(next_channel_).bind(channels_per_step);
  while (row.next()) {
    channels.push_back({row.number(0), std::string(row.text(1)), read_retention(row, 2)});
  }
  return channels;
}

/// Moves `swept_to_` past the slice, or back to the start if the slice is the last.
SqliteSweeper::Slice SqliteSweeper::read_slice(Query& summary, std::int64_t most) {
  Slice slice{swept_to_};
  summary.bind(swept_to_).bind(most).next();
  slice.rows = summary.number(0);
  slice.earliest = summary.time(1);
  slice.last.assign(summary.bytes(2).begin(), summary.bytes(2).end());
  swept_to_ = slice.rows == most ? slice.last : Key();
  return slice;
}

/// Returns whether there are more.
bool SqliteSweeper::sweep_channels(Time now) {
  const std::vector<Channel> channels = next_channels();
  bool more = std::ssize(channels) == channels_per_step;
  std::int64_t rows_left = rows_per_step;
  std::vector<Task> tasks;
  for (const Channel& channel : channels) {
    if (std::exchange(next_channel_, channel.id) != channel.id) swept_to_.clear();
    Task task{channel, retention_.after_sweep(channel.name, channel.retention)};
    if (const std::optional<Seconds> lifetime =
            retention_.lifetime(channel.name, channel.retention)) {
      schedule_.note(lifetime);
      Query summary = database_.query(
          "SELECT count(*), min(last_said), max(fingerprint) FROM (SELECT * FROM lines "
          "WHERE channel = ? AND fingerprint > ? ORDER BY fingerprint LIMIT ?)");
      task.slice = read_slice(summary.bind(channel.id), rows_left);
      rows_left -= task.slice.rows;
      const bool is_empty = task.slice.rows == 0 && task.slice.after.empty();
      if (is_empty || (task.slice.rows > 0 && task.slice.earliest <= now - *lifetime)) {
        task.horizon = now - *lifetime;
      }
    }
    if (task.horizon || task.updated != channel.retention) tasks.push_back(std::move(task));
    if (rows_left == 0) {
      more = true;
      break;
    }
    swept_to_.clear();
    next_channel_ = channel.id + 1;
  }
  if (!more) {
    next_channel_ = 0;
    swept_to_.clear();
  }

  if (tasks.empty()) return more;
  database_.transact([&] {
    for (const Task& task : tasks) carry_out(task);
    database_.execute("PRAGMA incremental_vacuum");
  });
  return more;
}

void SqliteSweeper::carry_out(const Task& task) {
  const auto& [id, name, retention] = task.channel;
  // Another process may have written since the channel was read.
  const std::optional<ChannelRow> latest = find_channel_row(database_, name);
  if (!latest || latest->id != id || latest->retention != retention) return;
  if (task.updated != retention) write_retention(database_, id, task.updated);
  if (!task.horizon) return;

  database_
      .query(
          "DELETE FROM lines WHERE channel = ? AND fingerprint > ? AND fingerprint <= ? "
          "AND last_said <= ?")
      .bind(id)
      .bind(task.slice.after)
      .bind(task.slice.last)
      .bind(*task.horizon)
      .run();
  database_
      .query(
          "DELETE FROM channels WHERE id = ?1 AND NOT EXISTS "
          "(SELECT * FROM lines WHERE channel = ?1)")
      .bind(id)
      .run();
}

/// Returns whether there are more.
bool SqliteSweeper::sweep_receipts(Time now) {
  const Slice slice = [&] {
    Query summary = database_.query(
        "SELECT count(*), min(expires), max(ticket) FROM "
        "(SELECT * FROM receipts WHERE ticket > ? ORDER BY ticket LIMIT ?)");
    return read_slice(summary, rows_per_step);
  }();
  if (slice.rows > 0 && slice.earliest <= now) {
    database_.transact([&] {
      database_.query("DELETE FROM receipts WHERE ticket > ? AND ticket <= ? AND expires <= ?")
          .bind(slice.after)
          .bind(slice.last)
          .bind(now)
          .run();
      database_.execute("PRAGMA incremental_vacuum");
    });
  }
  return slice.rows == rows_per_step;
}

void SqliteSweeper::sweep_pardons(Time now) {
  const std::string stale =
      " FROM standings WHERE pardoned_at != 0 AND pardoned_at <= ? * 1000 "
      "AND strikes = 0 AND warnings = 0 AND next_mute = 0 AND muted_until = 0";
  const Time horizon = now - pardon_lifetime;
  if (!database_.query("SELECT 1" + stale).bind(horizon).next()) return;
  database_.query("DELETE" + stale).bind(horizon).run();
}

}  // namespace unsaid::store
