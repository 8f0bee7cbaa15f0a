#pragma once

#include <map>
#include <random>
#include <set>

#include "unsaid/agreement.h"

namespace unsaid::agreement {

/// The good members of one run, on a network that shuffles their messages. They start at different
/// times, and that skew plus the delay comes close to a whole round.
class Cluster {
 public:
  using Offset = std::chrono::milliseconds;
  static constexpr Offset round{1000};

  Cluster(Setup setup, const std::set<Id>& bad, std::uint64_t seed) : dice_(seed) {
    setup.round_length = round;
    for (setup.self = 1; setup.self <= setup.members; ++setup.self) {
      if (bad.contains(setup.self)) continue;
      members_.emplace(setup.self, setup);
      events_.insert({Member::Time(under_half_a_round()), {.member = setup.self}});
    }
  }

  /// Has a message from a bad member arrive at a chosen time.
  void inject(Id sender, Id receiver, const Message& message, Offset when) {
    events_.insert({Member::Time(when), {receiver, sender, message}});
  }

  /// Runs until nothing is left to do, and returns the good members by ID.
  const std::map<Id, Member>& run() {
    while (!events_.empty()) {
      const auto next = events_.extract(events_.begin());
      if (members_.contains(next.mapped().member)) handle(next.mapped(), next.key());
    }
    return members_;
  }

 private:
  /// Without a sender, it starts a member or wakes it at a deadline.
  struct Event {
    Id member = 0;
    std::optional<Id> sender;
    Message message;
  };

  Offset under_half_a_round() { return Offset(dice_() % (round.count() / 2)); }

  void handle(const Event& event, Member::Time now) {
    Member& member = members_.at(event.member);
    const std::optional<Member::Time> deadline = member.deadline();
    if (event.sender) {
      member.receive(*event.sender, event.message, now);
    } else if (deadline) {
      member.advance(now);
    } else {
      member.start(now);
    }
    while (const std::optional<Message> message = member.next_message()) {
      events_.insert({now + under_half_a_round(), {message->to, event.member, *message}});
    }
    if (member.deadline() && member.deadline() != deadline) {
      events_.insert({*member.deadline(), {.member = event.member}});
    }
  }

  std::mt19937_64 dice_;
  std::map<Id, Member> members_;
  std::multimap<Member::Time, Event> events_;
};

}  // namespace unsaid::agreement
