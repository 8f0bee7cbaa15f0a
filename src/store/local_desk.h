// The desk of a store whose `transact` is atomic, and whose calls are cheap.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "store/desk.h"

namespace unsaid::store {

class Database;
class Store;

/// Where such a desk keeps its receipts.
class Receipts {
 public:
  virtual ~Receipts() = default;

  /// Nothing if it has expired by `now`.
  virtual std::optional<Receipt> find(std::string_view channel, Fingerprint ticket, Time now) = 0;

  /// Makes a receipt where `find` has found none.
  virtual void add(std::string_view channel, Fingerprint ticket, const Receipt& receipt,
                   Time expires) = 0;

  /// Completes a receipt that `find` has found.
  virtual void set_answer(std::string_view channel, Fingerprint ticket,
                          std::string_view answer) = 0;

  /// Looks at about `most` of them, and frees those that have expired by `now`.
  virtual void sweep(Time now, std::size_t most) = 0;
};

/// Past this many, receipts in memory go before their time, oldest first.
inline constexpr std::size_t memory_receipt_limit = 1'000'000;

std::unique_ptr<Receipts> make_memory_receipts();

/// `database` must outlive it.
std::unique_ptr<Receipts> open_sqlite_receipts(Database& database);

/// Both must outlive it, and the store's histories must be LocalHistory.
std::unique_ptr<Desk> make_local_desk(Store& store, Receipts& receipts);

}  // namespace unsaid::store
