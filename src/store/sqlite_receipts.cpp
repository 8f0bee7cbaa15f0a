#include "store/database.h"
#include "store/local_desk.h"
#include "store/sqlite_key.h"

namespace unsaid::store {
namespace {

class SqliteReceipts final : public Receipts {
 public:
  explicit SqliteReceipts(Database& database) : database_(database) {}

  std::optional<Receipt> find(std::string_view channel, Fingerprint ticket, Time now) override {
    const SqliteKey key = sqlite_key(ticket);
    Query row = database_.query(
        "SELECT repeat, answer FROM receipts WHERE ticket = ? AND channel = ? AND expires > ?");
    if (!row.bind(key).bind(channel).bind(now).next()) return std::nullopt;
    return Receipt{row.number(0) != 0 ? Verdict::block : Verdict::keep, std::string(row.text(1))};
  }

  void add(std::string_view channel, Fingerprint ticket, const Receipt& receipt,
           Time expires) override {
    const SqliteKey key = sqlite_key(ticket);
    database_.query("REPLACE INTO receipts VALUES (?, ?, ?, ?, ?)")
        .bind(key)
        .bind(channel)
        .bind(expires)
        .bind(receipt.history == Verdict::block ? 1 : 0)
        .bind(receipt.answer)
        .run();
  }

  void set_answer(std::string_view channel, Fingerprint ticket, std::string_view answer) override {
    const SqliteKey key = sqlite_key(ticket);
    database_.query("UPDATE receipts SET answer = ? WHERE ticket = ? AND channel = ?")
        .bind(answer)
        .bind(key)
        .bind(channel)
        .run();
  }

  void sweep(Time now, std::size_t most) override {
    database_
        .query(
            "DELETE FROM receipts WHERE (ticket, channel) IN "
            "(SELECT ticket, channel FROM receipts WHERE expires <= ? LIMIT ?)")
        .bind(now)
        .bind(static_cast<std::int64_t>(most))
        .run();
  }

 private:
  Database& database_;
};

}  // namespace

std::unique_ptr<Receipts> open_sqlite_receipts(Database& database) {
  return std::make_unique<SqliteReceipts>(database);
}

}  // namespace unsaid::store
