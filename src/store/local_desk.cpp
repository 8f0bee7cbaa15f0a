#include "store/local_desk.h"

#include <algorithm>
#include <utility>

#include "store/store.h"

namespace unsaid::store {
namespace {

class LocalDesk final : public Desk {
 public:
  LocalDesk(Store& store, std::unique_ptr<Receipts> receipts)
      : store_(store), receipts_(std::move(receipts)) {}

  void look_up(Group group) override {
    for (Submission* const each : group) {
      each->standing = store_.standing(each->channel, each->person);
      read_receipt(*each);
      if (each->wants_peek) each->verdict = each->history->peek(each->line);
    }
  }

  void record(Group group) override { change(group, &LocalDesk::record_one); }
  void settle(Group group) override { change(group, &LocalDesk::settle_one); }

 private:
  void change(Group group, void (LocalDesk::*step)(Submission&)) {
    if (group.empty()) return;
    store_.transact([&] {
      for (Submission* const each : group) (this->*step)(*each);
      // Looking at more than are made keeps up with any rate, and never takes long.
      if (std::ranges::any_of(group, [](const auto* each) { return each->ticket.has_value(); })) {
        receipts_->sweep(group.front()->line.time, 2 * group.size());
      }
    });
  }

  void record_one(Submission& each) {
    read_receipt(each);
    if (each.receipt) {
      each.verdict = each.receipt->history;
      return;
    }
    each.history->record({&each.line, 1}, {&each.verdict, 1});
    make_receipt(each, "");
  }

  void settle_one(Submission& each) {
    const moderation::Standing expected =
        std::exchange(each.standing, store_.standing(each.channel, each.person));
    read_receipt(each);
    const bool answered = each.receipt && !each.receipt->answer.empty();
    each.settled = answered || !each.new_standing || each.standing == expected;
    if (answered || !each.settled) return;

    if (each.new_standing) {
      store_.set_standing(each.channel, each.person, *each.new_standing);
      each.standing = *each.new_standing;
    }
    if (each.ticket && each.receipt) {
      receipts_->set_answer(each.channel, *each.ticket, each.answer);
      each.receipt->answer = each.answer;
    } else {
      make_receipt(each, each.answer);
    }
  }

  void read_receipt(Submission& each) {
    each.receipt.reset();
    if (each.ticket) each.receipt = receipts_->find(each.channel, *each.ticket, each.line.time);
  }

  void make_receipt(Submission& each, const std::string& answer) {
    if (!each.ticket) return;
    each.receipt = Receipt{each.verdict, answer};
    receipts_->add(each.channel, *each.ticket, *each.receipt, each.line.time + each.retry_window);
  }

  Store& store_;
  std::unique_ptr<Receipts> receipts_;
};

}  // namespace

std::unique_ptr<Desk> make_local_desk(Store& store, std::unique_ptr<Receipts> receipts) {
  return std::make_unique<LocalDesk>(store, std::move(receipts));
}

}  // namespace unsaid::store
