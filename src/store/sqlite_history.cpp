#include "store/sqlite_history.h"

#include <algorithm>
#include <array>

#include "store/local_history.h"
#include "store/sqlite_key.h"
#include "store/sqlite_rows.h"

namespace unsaid::store {
namespace {

/// Takes a channel and its `remember` or 0, then `rows` pairs of fingerprint and time.
std::string upsert_sql(std::size_t rows) {
  std::string sql = "INSERT OR FAIL INTO lines VALUES (?1, ?3, ?4, NULL)";
  for (std::size_t row = 1; row < rows; ++row) sql += ", (?1, ?, ?, NULL)";
  return sql +
         " ON CONFLICT DO UPDATE SET last_said = excluded.last_said,"
         " message = iif(?2 = 0 OR last_said > excluded.last_said - ?2, message, NULL)"
         " WHERE last_said < excluded.last_said";
}

class SqliteHistory final : public LocalHistory {
 public:
  SqliteHistory(Database& database, const Retention& retention, std::string_view channel,
                std::optional<Seconds> remember)
      : database_(database), retention_(retention), name_(channel), remember_(remember) {}

  void record(std::span<const Line> lines, std::span<Verdict> verdicts) override {
    database_.transact([&] {
      const std::int64_t channel = make_channel();
      for (std::size_t i = 0; i < lines.size(); ++i) {
        const Line& line = lines[i];
        bool known = note(channel, {line.as_said, line.time});
        if (line.without_nicknames != line.as_said) {
          known |= note(channel, {line.without_nicknames, line.time});
        }
        verdicts[i] = known ? Verdict::block : Verdict::keep;
      }
    });
  }

  Verdict peek(const Line& line) override {
    const std::int64_t channel = find_channel();
    const bool known = is_known(channel, sqlite_key(line.as_said), line.time) ||
                       is_known(channel, sqlite_key(line.without_nicknames), line.time);
    return known ? Verdict::block : Verdict::keep;
  }

  bool forget(const Line& line) override {
    const SqliteKey as_said = sqlite_key(line.as_said);
    const SqliteKey without_nicknames = sqlite_key(line.without_nicknames);
    return database_.query("DELETE FROM lines WHERE channel = ? AND fingerprint IN (?, ?)")
               .bind(find_channel())
               .bind(as_said)
               .bind(without_nicknames)
               .run() > 0;
  }

  void add(std::span<const Sighting> sightings) override {
    database_.transact([&] {
      const std::int64_t channel = make_channel();
      // One statement for many rows keeps its place in the tree from one to the next.
      sightings = add_in_groups<128>(channel, sightings);
      add_in_groups<1>(channel, sightings);
    });
  }

  // An index on the time would double the file, so this goes through the lines a slice at a time.
  bool sweep(Time now) override {
    if (!remember_) return true;
    database_.transact([&] {
      const std::int64_t channel = find_channel();
      const std::vector<std::uint8_t> end = slice_end(channel);
      database_
          .query(
              "DELETE FROM lines WHERE channel = ? AND fingerprint > ? AND fingerprint <= ? "
              "AND last_said <= ?")
          .bind(channel)
          .bind(swept_to_)
          .bind(end)
          .bind(now - *remember_)
          .run();
      database_.execute("PRAGMA incremental_vacuum");
      swept_to_ = end;
    });
    if (swept_to_.size() <= sizeof(SqliteKey)) return false;
    swept_to_.clear();
    return true;
  }

  std::uint64_t message_of(Fingerprint form, Time now) override {
    const SqliteKey key = sqlite_key(form);
    Query row = database_.query(
        "SELECT last_said, message FROM lines WHERE channel = ? AND fingerprint = ?");
    if (!row.bind(find_channel()).bind(key).next() || has_expired(row.time(0), now)) return 0;
    return static_cast<std::uint64_t>(row.number(1));
  }

  void set_message(Fingerprint form, std::uint64_t message) override {
    const SqliteKey key = sqlite_key(form);
    database_.query("UPDATE lines SET message = ? WHERE channel = ? AND fingerprint = ?")
        .bind(static_cast<std::int64_t>(message))
        .bind(find_channel())
        .bind(key)
        .run();
  }

 private:
  /// The channel's number, or 0.
  std::int64_t find_channel() {
    const std::optional<ChannelRow> row = find_channel_row(database_, name_);
    return row ? row->id : 0;
  }

  /// The number of a channel that is about to get lines.
  std::int64_t make_channel() {
    std::optional<ChannelRow> row = find_channel_row(database_, name_);
    if (!row) {
      database_.query("INSERT INTO channels (name) VALUES (?)").bind(name_).run();
      row = ChannelRow{find_channel()};
    }
    const ChannelRetention latest = retention_.after_write(row->retention, remember_);
    if (latest != row->retention) write_retention(database_, row->id, latest);
    return row->id;
  }

  bool has_expired(Time last_said, Time now) const {
    return remember_ && last_said <= now - *remember_;
  }

  bool is_known(std::int64_t channel, const SqliteKey& key, Time now) {
    Query row =
        database_.query("SELECT last_said FROM lines WHERE channel = ? AND fingerprint = ?");
    return row.bind(channel).bind(key).next() && !has_expired(row.time(0), now);
  }

  /// Remembers a fingerprint, and says whether it was known.
  bool note(std::int64_t channel, Sighting sighting) {
    // Most lines are new, and then one walk down the tree is enough.
    const SqliteKey key = sqlite_key(sighting.fingerprint);
    Query insert = database_.query("INSERT OR IGNORE INTO lines VALUES (?, ?, ?, NULL)");
    if (insert.bind(channel).bind(key).bind(sighting.time).run() > 0) return false;
    const bool known = is_known(channel, key, sighting.time);
    add_in_groups<1>(channel, {&sighting, 1});
    return known;
  }

  /// Returns the sightings that did not fill a group.
  template <std::size_t rows>
  std::span<const Sighting> add_in_groups(std::int64_t channel,
                                          std::span<const Sighting> sightings) {
    static const std::string sql = upsert_sql(rows);
    std::array<SqliteKey, rows> keys{};
    for (; sightings.size() >= rows; sightings = sightings.subspan(rows)) {
      Query insert = database_.query(sql);
      insert.bind(channel).bind(remember_.value_or(Seconds(0)).count());
      for (std::size_t i = 0; i < rows; ++i) {
        keys[i] = sqlite_key(sightings[i].fingerprint);
        insert.bind(keys[i]).bind(sightings[i].time);
      }
      insert.run();
    }
    return sightings;
  }

  /// The last key of the next slice. For the last slice, a longer one that is above all others.
  std::vector<std::uint8_t> slice_end(std::int64_t channel) {
    Query row = database_.query(
        "SELECT fingerprint FROM lines WHERE channel = ? AND fingerprint > ? "
        "ORDER BY fingerprint LIMIT 1 OFFSET 10000");
    std::vector<std::uint8_t> end(sizeof(SqliteKey) + 1, 0xFF);
    if (row.bind(channel).bind(swept_to_).next())
      end.assign(row.bytes(0).begin(), row.bytes(0).end());
    return end;
  }

  Database& database_;
  const Retention& retention_;
  std::string name_;
  std::optional<Seconds> remember_;
  std::vector<std::uint8_t> swept_to_;
};

}  // namespace

std::unique_ptr<ChannelHistory> open_sqlite_history(Database& database, const Retention& retention,
                                                    std::string_view channel,
                                                    std::optional<Seconds> remember) {
  return std::make_unique<SqliteHistory>(database, retention, channel, remember);
}

}  // namespace unsaid::store
