#include "council/ballot.h"

#include <algorithm>
#include <utility>

namespace unsaid::council {
namespace {

using agreement::Word;

Relay relay_of(Id leader, const agreement::Message& message) {
  Relay relay{.leader = static_cast<std::uint8_t>(leader), .hat = message.word == Word::hat};
  for (std::size_t i = 0; i < message.path.size(); ++i) {
    relay.path.at(i) = static_cast<std::uint8_t>(message.path[i]);
  }
  return relay;
}

}  // namespace

Ballot::Ballot(const Charter& charter, const Digest& motion, bool hat, Instant seen)
    : charter_(charter), motion_(motion) {
  so_far_.heard.set(charter.self);
  runs_.reserve(charter.size());
  for (const Id leader : charter.members()) {
    runs_
        .emplace_back(agreement::Setup{.members = charter.size(),
                                       .tolerated = charter.tolerated(),
                                       .leader = leader,
                                       .self = charter.self,
                                       .word = hat ? Word::hat : Word::cat,
                                       .round_length = charter.round})
        .start(seen);
  }
}

void Ballot::receive(Id sender, std::span<const Relay> relays, Instant now) {
  so_far_.heard.set(sender);
  agreement::Message message{.to = charter_.self};
  for (const Relay& relay : relays) {
    if (relay.leader < 1 || relay.leader > charter_.size()) {
      so_far_.cheated.set(sender);
      continue;
    }
    message.path.assign(relay.path.begin(), std::ranges::find(relay.path, 0));
    message.word = relay.hat ? Word::hat : Word::cat;
    runs_[relay.leader - 1].receive(sender, message, now);
  }
}

void Ballot::advance(Instant now, const Post& post) {
  Instant deadline = irc::never;
  for (agreement::Member& run : runs_) {
    run.advance(now);
    deadline = std::min(deadline, run.deadline().value_or(irc::never));
  }
  // Waiting for the slowest run makes one frame a round of what would be one a run.
  if (std::exchange(deadline_, deadline) == deadline) return;

  PerMember<std::vector<Relay>> relays;
  for (const Id leader : charter_.members()) {
    while (const std::optional<agreement::Message> message = runs_[leader - 1].next_message()) {
      relays[message->to].push_back(relay_of(leader, *message));
    }
  }
  for (const Id to : charter_.members()) {
    if (!relays[to].empty()) post(to, Words{motion_, std::move(relays[to])});
  }
}

Tally Ballot::tally() const {
  using Kind = agreement::Fault::Kind;
  Tally tally = so_far_;
  for (const Id leader : charter_.members()) {
    const agreement::Member& run = runs_[leader - 1];
    tally.hats[leader] = run.decision() == Word::hat;
    for (const agreement::Fault& fault : run.faults()) {
      // A liar can make a good member seem slow, by opening a vote at the last moment.
      if (fault.kind != Kind::silent && fault.kind != Kind::late) tally.cheated.set(fault.member);
    }
  }
  return tally;
}

}  // namespace unsaid::council
