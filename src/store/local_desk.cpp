#include "store/local_desk.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "store/local_history.h"

namespace unsaid::store {
namespace {

LocalHistory& history_of(const Submission& each) {
  return dynamic_cast<LocalHistory&>(*each.history);
}

/// For a line that the history knows.
bool is_own_text(const Submission& each) {
  const auto is_own = [&](Fingerprint form) {
    return history_of(each).message_of(form, each.line.time) == each.message;
  };
  return each.message != 0 && (is_own(each.line.as_said) || is_own(each.line.without_nicknames));
}

/// Records a line that comes with its message, and gives that to its new forms if it is kept.
void record_with_message(Submission& each) {
  LocalHistory& history = history_of(each);
  const auto [as_said, bare, time] = each.line;
  std::vector<Fingerprint> new_forms;
  if (as_said != bare) {
    for (const Fingerprint form : {as_said, bare}) {
      if (history.peek({form, form, time}) == Verdict::keep) new_forms.push_back(form);
    }
  }
  history.record({&each.line, 1}, {&each.verdict, 1});
  if (as_said == bare && each.verdict == Verdict::keep) new_forms.push_back(bare);
  each.own_text = each.verdict == Verdict::block && is_own_text(each);
  if (each.own_text) each.verdict = Verdict::keep;
  if (each.verdict == Verdict::block) return;
  for (const Fingerprint form : new_forms) history.set_message(form, each.message);
}

class LocalDesk final : public Desk {
 public:
  LocalDesk(Store& store, Receipts& receipts) : store_(store), receipts_(receipts) {}

  void look_up(Group group) override {
    for (Submission* const each : group) {
      each->standing = store_.standing(each->channel, each->person);
      read_receipt(*each);
      if (!each->wants_peek) continue;
      each->verdict = each->history->peek(each->line);
      each->own_text = each->verdict == Verdict::block && is_own_text(*each);
      if (each->own_text) each->verdict = Verdict::keep;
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
        receipts_.sweep(group.front()->line.time, 2 * group.size());
      }
    });
  }

  void record_one(Submission& each) {
    read_receipt(each);
    each.own_text = false;
    if (each.receipt) {
      each.verdict = each.receipt->history;
      return;
    }
    if (each.message != 0) {
      record_with_message(each);
    } else {
      each.history->record({&each.line, 1}, {&each.verdict, 1});
    }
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
      receipts_.set_answer(each.channel, *each.ticket, each.answer);
      each.receipt->answer = each.answer;
    } else {
      make_receipt(each, each.answer);
    }
  }

  void read_receipt(Submission& each) {
    each.receipt.reset();
    if (each.ticket) each.receipt = receipts_.find(each.channel, *each.ticket, each.line.time);
  }

  void make_receipt(Submission& each, const std::string& answer) {
    if (!each.ticket) return;
    each.receipt = Receipt{each.verdict, answer};
    receipts_.add(each.channel, *each.ticket, *each.receipt, each.line.time + each.retry_window);
  }

  Store& store_;
  Receipts& receipts_;
};

}  // namespace

std::unique_ptr<Desk> make_local_desk(Store& store, Receipts& receipts) {
  return std::make_unique<LocalDesk>(store, receipts);
}

}  // namespace unsaid::store
