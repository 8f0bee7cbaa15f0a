#include "guard/delegate.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include <fmt/core.h>

#include "guard/colleagues.h"

namespace unsaid::guard {

Delegate::Delegate(council::Charter charter, Context& context, std::deque<Room>& rooms)
    : context_(context),
      rooms_(rooms),
      assembly_(std::move(charter), terms(), context.store.ledger(), random_secret(),
                std::bind_front(&Delegate::mutes_of, this)) {
  context.council = &assembly_;
}

void Delegate::confer() {
  const bool seated =
      std::ranges::any_of(rooms_, [](Room& room) { return room.warden().channel() != nullptr; });
  assembly_.set_nick(seated ? context_.client->nick() : "");
  assembly_.tick(context_.now.instant);

  council::Business business = assembly_.take_business();
  std::ranges::move(business.log, std::back_inserter(context_.output.log));
  for (const council::Ruling& ruling : business.rulings) {
    room_of(ruling.motion.subject).enforce(ruling);
  }
  for (const auto& [subject, running] : business.running) adopt(subject, running);
  for (const council::Subject& subject : business.pardons) {
    room_of(subject).grant_pardon(subject.person);
  }
  for (const auto& [nick, text] : business.proofs) {
    if (!is_in_sight(nick)) continue;
    context_.client->outbox().queue(irc::Lane::reply, irc::format("PRIVMSG", {nick, text}));
  }
}

bool Delegate::take(const irc::Whispered& whispered) {
  if (!council::Identities::is_proof(whispered.text)) return false;
  // Only in a channel do we see a nickname change hands.
  const std::string& nick = whispered.author.nick;
  if (is_in_sight(nick)) assembly_.prove(nick, whispered.text);
  return true;
}

void Delegate::follow(const irc::Event& event) {
  if (const auto* const departed = std::get_if<irc::Departed>(&event)) revoke(departed->nick);
  if (const auto* const renamed = std::get_if<irc::Renamed>(&event)) revoke(renamed->from);
  if (std::holds_alternative<irc::Left>(event)) lose_sight();
  if (std::holds_alternative<irc::Joined>(event)) assembly_.catch_up();
}

void Delegate::lose_sight() {
  for (const council::Id member : assembly_.charter().members()) {
    assembly_.revoke(member);
  }
}

council::Terms Delegate::terms() const {
  council::Terms terms{.rules = context_.settings.rules};
  for (const Room& room : rooms_) {
    terms.policies.emplace(room.key(), context_.settings.policy_for(room.key()));
  }
  return terms;
}

std::vector<council::RunningMute> Delegate::mutes_of(const council::Subject& subject,
                                                     irc::Instant now) {
  std::vector<council::RunningMute> running;
  for (const MuteBook::Entry& entry : room_of(subject).book().entries()) {
    const store::Mute& mute = entry.mute;
    if (mute.person != subject.person || !mute.confirmed || !entry.agreed) continue;
    running.push_back({mute.mask, mute.setter, mute.nick, mute.devoiced,
                       std::chrono::floor<Seconds>(context_.instant_of(mute.until) - now)});
  }
  return running;
}

void Delegate::adopt(const council::Subject& subject, const council::RunningMute& running) {
  Room& room = room_of(subject);
  const irc::Channel* const channel = room.warden().channel();
  const bool lifted = room.warden().can_act() &&
                      !channel->mutes.contains(context_.client->features().fold(running.mask));
  if (lifted) return;
  room.book().adopt({.channel = subject.channel,
                     .mask = running.mask,
                     .person = subject.person,
                     .until = context_.time() + running.left,
                     .nick = running.nick,
                     .setter = running.setter,
                     .devoiced = running.devoiced});
}

void Delegate::revoke(std::string_view nick) {
  if (const auto member = colleague_called(context_, nick)) assembly_.revoke(*member);
}

bool Delegate::is_in_sight(std::string_view nick) const {
  return std::ranges::any_of(rooms_,
                             [&](Room& room) { return room.warden().member(nick) != nullptr; });
}

/// Subjects come from us or from a good member, and all good members have the same channels.
Room& Delegate::room_of(const council::Subject& subject) {
  return *std::ranges::find(rooms_, subject.channel, &Room::key);
}

}  // namespace unsaid::guard
