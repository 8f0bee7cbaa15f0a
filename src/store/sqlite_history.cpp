#include "store/sqlite_history.h"

#include <algorithm>
#include <array>

#include "store/sqlite_key.h"

namespace unsaid::store {
namespace {

/// Takes a channel, then `rows` pairs of fingerprint and time.
std::string upsert_sql(std::size_t rows) {
  std::string sql = "INSERT OR FAIL INTO lines VALUES (?1, ?, ?)";
  for (std::size_t row = 1; row < rows; ++row) sql += ", (?1, ?, ?)";
  return sql +
         " ON CONFLICT DO UPDATE SET last_said = excluded.last_said"
         " WHERE last_said < excluded.last_said";
}

class SqliteHistory final : public ChannelHistory {
 public:
  SqliteHistory(Database& database, std::string_view channel, std::optional<Seconds> remember)
      : database_(database), name_(channel), remember_(remember) {}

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

 private:
  /// The channel's number, or 0. It is not cached, since a failed commit can take it back.
  std::int64_t find_channel() {
    Query row = database_.query("SELECT id FROM channels WHERE name = ?");
    return row.bind(name_).next() ? row.number(0) : 0;
  }

  std::int64_t make_channel() {
    if (const std::int64_t channel = find_channel(); channel != 0) return channel;
    database_.query("INSERT INTO channels (name) VALUES (?)").bind(name_).run();
    return find_channel();
  }

  bool is_known(std::int64_t channel, const SqliteKey& key, Time now) {
    Query row =
        database_.query("SELECT last_said FROM lines WHERE channel = ? AND fingerprint = ?");
    return row.bind(channel).bind(key).next() && (!remember_ || row.time(0) > now - *remember_);
  }

  /// Remembers a fingerprint, and says whether it was known.
  bool note(std::int64_t channel, Sighting sighting) {
    // Most lines are new, and then one walk down the tree is enough.
    const SqliteKey key = sqlite_key(sighting.fingerprint);
    Query insert = database_.query("INSERT OR IGNORE INTO lines VALUES (?, ?, ?)");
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
      insert.bind(channel);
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
  std::string name_;
  std::optional<Seconds> remember_;
  std::vector<std::uint8_t> swept_to_;
};

}  // namespace

std::unique_ptr<ChannelHistory> open_sqlite_history(Database& database, std::string_view channel,
                                                    std::optional<Seconds> remember) {
  return std::make_unique<SqliteHistory>(database, channel, remember);
}

}  // namespace unsaid::store
