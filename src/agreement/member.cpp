#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "agreement/fault_log.h"
#include "agreement/hearsay.h"
#include "text/printable.h"

namespace unsaid::agreement {
namespace {

using Time = Member::Time;

/// Every member but the leader: hears a level of paths each round, and passes it on in the next.
///
/// A message that comes early waits in its own path's slot, so no flood can push another out. Those
/// to send are made on demand from the same table.
class Listener {
 public:
  explicit Listener(const Setup& setup) : self_(setup.self), hearsay_(setup) {}

  /// The number of rounds that are over.
  std::uint32_t rounds_over() const { return next_missing_.level; }
  bool is_done() const { return rounds_over() == hearsay_.levels(); }
  Word taken() const { return hearsay_.taken({}); }

  /// Stores a word, or says why it does not count.
  std::optional<Fault::Kind> hear(Id sender, const Message& message) {
    const std::optional<Hearsay::Slot> slot = hearsay_.slot_of(message.path);
    if (!slot || message.to != self_ || hearsay_.sender_of(message.path) != sender) {
      return Fault::Kind::forged;
    }
    if (const std::optional<Word> first = hearsay_.heard(*slot)) {
      return *first == message.word ? Fault::Kind::repeated : Fault::Kind::contradicted;
    }
    if (slot->level < rounds_over()) return Fault::Kind::late;
    hearsay_.record(*slot, message.word);
    return std::nullopt;
  }

  /// Ends each round whose words are all in, and the first `due` rounds in any case.
  void end_rounds(std::int64_t due, FaultLog& faults) {
    for (; !is_done(); step(next_missing_)) {
      if (hearsay_.heard(next_missing_)) continue;
      if (std::cmp_greater_equal(next_missing_.level, due)) return;
      faults.add(hearsay_.sender_of(hearsay_.path_of(next_missing_)), Fault::Kind::silent);
    }
  }

  /// Whoever passes a word on to us is also owed that word by us: a slot stands for both messages.
  std::optional<Message> next_message() {
    if (next_to_send_.level > rounds_over() || next_to_send_.level == hearsay_.levels()) {
      return std::nullopt;
    }
    Message message{.path = hearsay_.path_of(next_to_send_),
                    .word = hearsay_.heard(hearsay_.parent(next_to_send_)).value_or(Word::cat)};
    message.to = std::exchange(message.path.back(), self_);
    step(next_to_send_);
    return message;
  }

 private:
  void step(Hearsay::Slot& slot) const {
    if (++slot.index == hearsay_.width(slot.level)) slot = {.level = slot.level + 1};
  }

  Id self_;
  Hearsay hearsay_;
  Hearsay::Slot next_missing_;  // All before it are heard, or given up on.
  Hearsay::Slot next_to_send_{.level = 1};
};

void check_cost(const Setup& setup) {
  if (const Cost cost = cost_of(setup); cost.bytes > setup.byte_limit || cost.bytes == UINT64_MAX) {
    throw std::length_error(fmt::format(
        "N = {} and m = {} need at least {} for each member, past the limit of {}", setup.members,
        setup.tolerated, text::counted(cost.bytes, "byte"), text::with_commas(setup.byte_limit)));
  }
}

}  // namespace

class Member::State {
 public:
  explicit State(const Setup& setup) : setup_(setup), faults_(setup.members) {
    if (setup.self != setup.leader) listener_.emplace(setup);
  }

  void start(Time now) {
    if (!start_) start_ = now;
    advance(now);
  }

  void receive(Id sender, const Message& message, Time now) {
    if (sender < 1 || sender > setup_.members || sender == setup_.self) {
      throw std::invalid_argument("the sender must be another member");
    }
    advance(now);
    // Nothing ever comes back to the leader.
    const auto fault = listener_ ? listener_->hear(sender, message) : Fault::Kind::forged;
    if (fault) faults_.add(sender, *fault);
    advance(now);
  }

  void advance(Time now) {
    if (!start_ || decision_) return;
    if (listener_) {
      listener_->end_rounds((now - *start_) / setup_.round_length, faults_);
      if (listener_->is_done()) decision_ = listener_->taken();
    } else {
      decision_ = setup_.word;
    }
  }

  std::optional<Time> deadline() const {
    if (!start_ || !listener_ || decision_) return std::nullopt;
    return *start_ + (listener_->rounds_over() + 1) * setup_.round_length;
  }

  std::optional<Message> next_message() {
    if (listener_) return listener_->next_message();
    if (next_to_tell_ == setup_.self) ++next_to_tell_;
    if (!start_ || next_to_tell_ > setup_.members) return std::nullopt;
    return Message{.to = next_to_tell_++, .word = setup_.word};
  }

  std::optional<Word> decision() const { return decision_; }
  std::vector<Fault> faults() const { return faults_.entries(); }

 private:
  Setup setup_;
  FaultLog faults_;
  std::optional<Listener> listener_;  // None for the leader.
  Id next_to_tell_ = 1;               // Only for the leader.
  std::optional<Time> start_;
  std::optional<Word> decision_;
};

Member::Member(const Setup& setup) {
  check_cost(setup);
  state_ = std::make_unique<State>(setup);
}

Member::Member(Member&&) noexcept = default;
Member& Member::operator=(Member&&) noexcept = default;
Member::~Member() = default;

void Member::start(Time now) {
  state_->start(now);
}

void Member::receive(Id sender, const Message& message, Time now) {
  state_->receive(sender, message, now);
}

void Member::advance(Time now) {
  state_->advance(now);
}

std::optional<Time> Member::deadline() const {
  return state_->deadline();
}

std::optional<Message> Member::next_message() {
  return state_->next_message();
}

std::optional<Word> Member::decision() const {
  return state_->decision();
}

std::vector<Fault> Member::faults() const {
  return state_->faults();
}

}  // namespace unsaid::agreement
