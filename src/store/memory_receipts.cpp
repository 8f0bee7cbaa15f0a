#include <deque>

#include <boost/unordered/unordered_flat_map.hpp>

#include "r9k/keyed_hash.h"
#include "store/local_desk.h"

namespace unsaid::store {
namespace {

class MemoryReceipts final : public Receipts {
 public:
  std::optional<Receipt> find(std::string_view channel, Fingerprint ticket, Time now) override {
    const auto found = held_.find(key_of(channel, ticket));
    if (found == held_.end() || found->second.expires <= now) return std::nullopt;
    return found->second.receipt;
  }

  void add(std::string_view channel, Fingerprint ticket, const Receipt& receipt,
           Time expires) override {
    if (oldest_first_.size() == memory_receipt_limit) drop_oldest();
    const Fingerprint key = key_of(channel, ticket);
    oldest_first_.push_back({key, expires});
    held_.insert_or_assign(key, Held{receipt, expires});
  }

  void set_answer(std::string_view channel, Fingerprint ticket, std::string_view answer) override {
    held_.at(key_of(channel, ticket)).receipt.answer = answer;
  }

  void sweep(Time now, std::size_t most) override {
    for (; most > 0 && !oldest_first_.empty() && oldest_first_.front().expires <= now; --most) {
      drop_oldest();
    }
  }

 private:
  struct Held {
    Receipt receipt;
    Time expires;
  };
  struct Turn {
    Fingerprint key;
    Time expires;
  };

  Fingerprint key_of(std::string_view channel, Fingerprint ticket) const {
    return {ticket.high, ticket.low ^ held_.hash_function()(channel)};
  }

  void drop_oldest() {
    const auto found = held_.find(oldest_first_.front().key);
    // A ticket that came again after it had expired has a later turn too.
    if (found != held_.end() && found->second.expires == oldest_first_.front().expires) {
      held_.erase(found);
    }
    oldest_first_.pop_front();
  }

  boost::unordered_flat_map<Fingerprint, Held, r9k::KeyedHash> held_;
  std::deque<Turn> oldest_first_;
};

}  // namespace

std::unique_ptr<Receipts> make_memory_receipts() {
  return std::make_unique<MemoryReceipts>();
}

}  // namespace unsaid::store
