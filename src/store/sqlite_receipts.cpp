#include <vector>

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

  // An index on the time would cost a page's write for each receipt, so this goes round the table.
  void sweep(Time now, std::size_t most) override {
    const std::vector<std::uint8_t> end = slice_end(most);
    database_.query("DELETE FROM receipts WHERE ticket > ? AND ticket <= ? AND expires <= ?")
        .bind(swept_to_)
        .bind(end)
        .bind(now)
        .run();
    swept_to_ = end;
    if (end.size() > sizeof(SqliteKey)) swept_to_.clear();
  }

 private:
  /// The last ticket of the next slice. For the last slice, a longer one that is above all others.
  std::vector<std::uint8_t> slice_end(std::size_t size) {
    Query row = database_.query(
        "SELECT ticket FROM receipts WHERE ticket > ? ORDER BY ticket LIMIT 1 OFFSET ?");
    std::vector<std::uint8_t> end(sizeof(SqliteKey) + 1, 0xFF);
    if (row.bind(swept_to_).bind(static_cast<std::int64_t>(size)).next()) {
      end.assign(row.bytes(0).begin(), row.bytes(0).end());
    }
    return end;
  }

  Database& database_;
  std::vector<std::uint8_t> swept_to_;
};

}  // namespace

std::unique_ptr<Receipts> open_sqlite_receipts(Database& database) {
  return std::make_unique<SqliteReceipts>(database);
}

}  // namespace unsaid::store
