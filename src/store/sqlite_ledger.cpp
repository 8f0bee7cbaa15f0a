#include <algorithm>

#include "store/database.h"
#include "store/ledger.h"
#include "store/sqlite_rows.h"

namespace unsaid::store {
namespace {

class SqliteLedger final : public Ledger {
 public:
  explicit SqliteLedger(Database& database) : database_(database) {}

  std::vector<std::string> overrides(std::string_view channel, Override kind) override {
    std::vector<std::string> values;
    Query row = database_.query(
        "SELECT value FROM overrides WHERE channel = ? AND kind = ? ORDER BY value");
    row.bind(channel).bind(override_names[kind]);
    while (row.next()) values.emplace_back(row.text(0));
    return values;
  }

  bool set_override(std::string_view channel, Override kind, std::string_view value,
                    bool present) override {
    Query change = database_.query(
        present ? "INSERT OR IGNORE INTO overrides VALUES (?, ?, ?)"
                : "DELETE FROM overrides WHERE channel = ? AND kind = ? AND value = ?");
    return change.bind(channel).bind(override_names[kind]).bind(value).run() > 0;
  }

  void append(const Action& action) override {
    database_.transact([&] {
      database_.query("INSERT INTO actions (time, channel, actor, what) VALUES (?, ?, ?, ?)")
          .bind(action.time)
          .bind(action.channel)
          .bind(action.actor)
          .bind(action.what)
          .run();
      database_.query("DELETE FROM actions WHERE id <= last_insert_rowid() - ?")
          .bind(std::int64_t{action_limit})
          .run();
    });
  }

  std::vector<Action> actions(std::string_view channel, std::size_t most) override {
    std::vector<Action> found;
    Query row = database_.query(
        "SELECT time, channel, actor, what FROM actions WHERE ?1 IN ('', channel) "
        "ORDER BY id DESC LIMIT ?2");
    row.bind(channel).bind(static_cast<std::int64_t>(most));
    while (row.next()) {
      found.push_back({row.time(0), std::string(row.text(1)), std::string(row.text(2)),
                       std::string(row.text(3))});
    }
    std::ranges::reverse(found);
    return found;
  }

  std::vector<Dossier> dossiers(std::string_view channel) override {
    std::vector<Dossier> found;
    Query row = database_.query(
        "SELECT person, strikes, warnings, next_mute, muted_until, 0, as_of FROM dossiers "
        "WHERE channel = ?");
    row.bind(channel);
    while (row.next()) {
      found.push_back({.person = std::string(row.text(0)),
                       .standing = read_standing(row, 1),
                       .as_of = Time() + std::chrono::milliseconds(row.number(6))});
    }
    return found;
  }

  void put_dossier(std::string_view channel, const Dossier& dossier) override {
    database_.query("REPLACE INTO dossiers VALUES (?, ?, ?, ?, ?, ?, ?)")
        .bind(channel)
        .bind(dossier.person)
        .bind(dossier.standing.strikes)
        .bind(dossier.standing.warnings)
        .bind(dossier.standing.next_mute.count())
        .bind(dossier.standing.muted_until)
        .bind(dossier.as_of.time_since_epoch().count())
        .run();
  }

 private:
  Database& database_;
};

}  // namespace

std::unique_ptr<Ledger> open_sqlite_ledger(Database& database) {
  return std::make_unique<SqliteLedger>(database);
}

}  // namespace unsaid::store
