#include "store/sqlite_store.h"

#include "store/local_desk.h"
#include "store/sqlite_history.h"
#include "store/sqlite_rows.h"
#include "store/sqlite_sweeper.h"

namespace unsaid::store {
namespace {

class SqliteStore final : public Store {
 public:
  explicit SqliteStore(StoreFile file) : file_(std::move(file)), database_(*file_.database) {}

  bool is_durable() const override { return true; }
  const Secret& secret() const override { return file_.secret; }
  void transact(const std::function<void()>& work) override { database_.transact(work); }

  std::unique_ptr<ChannelHistory> history(std::string_view channel,
                                          std::optional<Seconds> remember) override {
    schedule_.note(remember);
    return open_sqlite_history(database_, retention_, channel, remember);
  }

  moderation::Standing standing(std::string_view channel, std::string_view person) override {
    Query row = database_.query(
        "SELECT strikes, warnings, next_mute, muted_until, pardoned_at FROM standings "
        "WHERE channel = ? AND person = ?");
    if (!row.bind(channel).bind(person).next()) return {};
    return read_standing(row, 0);
  }

  void set_standing(std::string_view channel, std::string_view person,
                    const moderation::Standing& standing) override {
    if (standing == moderation::Standing{}) {
      database_.query("DELETE FROM standings WHERE channel = ? AND person = ?")
          .bind(channel)
          .bind(person)
          .run();
      return;
    }
    database_.query("REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?)")
        .bind(channel)
        .bind(person)
        .bind(standing.strikes)
        .bind(standing.warnings)
        .bind(standing.next_mute.count())
        .bind(standing.muted_until)
        .bind(standing.pardoned_at.time_since_epoch().count())
        .run();
  }

  std::vector<Mute> mutes() override {
    std::vector<Mute> all;
    Query row = database_.query(
        "SELECT channel, mask, person, until, nick, setter, confirmed, devoiced FROM mutes "
        "ORDER BY channel, mask");
    while (row.next()) {
      all.push_back({std::string(row.text(0)), std::string(row.text(1)), std::string(row.text(2)),
                     row.time(3), std::string(row.text(4)), std::string(row.text(5)),
                     row.number(6) != 0, row.number(7) != 0});
    }
    return all;
  }

  void put_mute(const Mute& mute) override {
    database_.keep_side_files();
    database_.query("REPLACE INTO mutes VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
        .bind(mute.channel)
        .bind(mute.mask)
        .bind(mute.person)
        .bind(mute.until)
        .bind(mute.nick)
        .bind(mute.setter)
        .bind(mute.confirmed ? 1 : 0)
        .bind(mute.devoiced ? 1 : 0)
        .run();
  }

  void remove_mute(std::string_view channel, std::string_view mask) override {
    database_.query("DELETE FROM mutes WHERE channel = ? AND mask = ?")
        .bind(channel)
        .bind(mask)
        .run();
  }

  Ledger& ledger() override { return *ledger_; }
  Desk& desk() override { return *desk_; }
  void set_patience(std::chrono::milliseconds patience) override {
    database_.set_patience(patience);
  }

  void set_retention(const Retention& retention) override {
    retention_ = retention;
    schedule_.start_soon();
  }

  bool sweep(Time now) override {
    database_.check_files();
    if (schedule_.run(now, [&] { return sweeper_.step(now); })) return true;
    // This takes freed lines out of the file itself, and spares a later commit the wait.
    database_.checkpoint_if_idle();
    return false;
  }

  void allow_background_work() override { database_.set_checkpoint_interval(8000); }

 private:
  StoreFile file_;
  Database& database_;
  std::unique_ptr<Ledger> ledger_ = open_sqlite_ledger(database_);
  std::unique_ptr<Receipts> receipts_ = open_sqlite_receipts(database_);
  std::unique_ptr<Desk> desk_ = make_local_desk(*this, *receipts_);
  Retention retention_;
  SweepSchedule schedule_;
  SqliteSweeper sweeper_{database_, retention_, schedule_};
};

}  // namespace

std::unique_ptr<Store> make_sqlite_store(StoreFile file) {
  return std::make_unique<SqliteStore>(std::move(file));
}

}  // namespace unsaid::store
