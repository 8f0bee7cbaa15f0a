#include "council/assembly.h"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

namespace unsaid::council {

using State = Link::State;

Assembly::Assembly(Charter charter, Terms terms, store::Ledger& ledger, const Secret& secret,
                   MutesOf mutes_of)
    : charter_(std::move(charter)),
      terms_(std::move(terms)),
      seal_(Seal::of(charter_, terms_)),
      mutes_of_(std::move(mutes_of)),
      record_(terms_, 2 * charter_.vote_length(), ledger),
      floor_(charter_, poster(), std::bind_front(&Assembly::decide, this)),
      petitions_(charter_, record_, poster()),
      catch_up_(charter_, record_,
                {.post = poster(),
                 .newer = std::bind_front(&Assembly::adopt, this),
                 .running =
                     [this](const Subject& subject, const RunningMute& mute) {
                       business_.running.emplace_back(subject, mute);
                     }}),
      identities_(charter_, secret) {}

void Assembly::link_opened(Id member, Instant now) {
  Link& link = links_.at(member);
  link.state = State::opening;
  link.heard = now;
  link.reader = {};
  mail_.bytes[member].clear();
  mail_.hang_up.reset(member);  // That was meant for an earlier connection.
  greet(member);
}

void Assembly::link_closed(Id member, std::string reason, Instant now) {
  mail_.bytes.at(member).clear();
  change(member, State::down, std::move(reason), now);
}

void Assembly::receive(Id member, std::string_view bytes, Instant now) {
  Link& link = links_.at(member);
  if (link.state == State::down) return;
  if (!link.bytes.spend(bytes.size(), now)) {
    hang_up(member, "it sent more than 8 MiB in a second", now);
    return;
  }
  link.heard = now;
  const auto fault = link.reader.read(bytes, [&](Frame frame) {
    if (link.state != State::up && !std::holds_alternative<Presence>(frame)) return;
    std::visit([&](auto& fields) { handle(member, std::move(fields), now); }, frame);
  });
  if (fault) hang_up(member, std::string(*fault), now);
}

void Assembly::petition(const Subject& subject, Instant now) {
  handle(charter_.self, Petition{subject, record_.dossier(subject).as_of}, now);
}

void Assembly::set_nick(const std::string& nick) {
  if (nick == nick_) return;
  nick_ = nick;
  doubters_.set();
  for (const Id member : charter_.members()) greet(member);
}

void Assembly::prove(const std::string& nick, std::string_view text) {
  if (const std::optional<Id> member = identities_.prove(nick, text)) greet(*member);
}

void Assembly::revoke(Id member) {
  identities_.revoke(member);
  greet(member);
}

void Assembly::set_terms(Terms terms) {
  terms_ = std::move(terms);
  seal_ = Seal::of(charter_, terms_);
  for (const Id member : charter_.members()) greet(member);
}

void Assembly::tick(Instant now) {
  floor_.tick(now);
  record_.tick(now);
  if (now >= next_beat_) beat(now);
  catch_up_.tick(linked(), now);
}

Instant Assembly::next_deadline() const {
  return std::min({next_beat_, floor_.next_deadline(), catch_up_.next_deadline()});
}

MemberSet Assembly::linked() const {
  MemberSet members;
  for (const Id member : charter_.members()) members[member] = links_[member].state == State::up;
  return members;
}

Post Assembly::poster() {
  return [this](Id to, const Frame& frame) {
    if (links_[to].state == State::up) mail_.bytes[to] += encode_frame(frame);
  };
}

void Assembly::handle(Id member, const Presence& presence, Instant now) {
  Link& link = links_[member];
  link.record = presence.record;
  doubters_[member] = presence.challenge.has_value();
  if (const auto difference = seal_.difference_from(presence.seal)) {
    change(member, State::refused, fmt::format("it has {}", *difference), now);
    identities_.revoke(member);
    return;
  }
  if (link.state != State::up) {
    change(member, State::up, "", now);
    petitions_.repeat_to(member);
    catch_up_.request();
  }
  if (!presence.challenge || presence.nick.empty() || nick_.empty()) return;
  if (auto proof = identities_.answer(member, *presence.challenge, now)) {
    business_.proofs.push_back({presence.nick, std::move(*proof)});
  }
}

void Assembly::handle(Id member, Words words, Instant now) {
  floor_.receive(member, std::move(words), now);
}

void Assembly::handle(Id member, const Ask& ask, Instant now) {
  if (links_[member].pages.spend(1, now)) poster()(member, page_for(ask, record_, mutes_of_, now));
}

void Assembly::handle(Id member, Page page, Instant /*now*/) {
  catch_up_.receive(member, std::move(page));
}

void Assembly::handle(Id member, const Petition& petition, Instant now) {
  if (petitions_.receive(member, petition, now)) business_.pardons.push_back(petition.subject);
}

void Assembly::decide(Motion motion, const Tally& tally, Instant now) {
  minutes_.add(charter_, motion, tally);
  if (tally.hats.count() < charter_.quorum()) return;
  const Record::Consequence consequence = record_.add(motion, now);
  business_.rulings.push_back({std::move(motion), tally.hats, consequence});
}

void Assembly::adopt(const Subject& subject, const Dossier& dossier) {
  // Around a vote, even good members differ for a moment. If we are behind, it will show again.
  if (floor_.is_voting_on(subject) || record_.is_fresh(subject)) return;
  // Only a pardon takes all the strikes away, so this member has missed one.
  if (dossier.standing.strikes == 0 && record_.dossier(subject).standing.strikes > 0) {
    business_.pardons.push_back(subject);
  }
  record_.replace(subject, dossier);
}

void Assembly::greet(Id member) {
  if (links_[member].state == State::down) return;
  mail_.bytes[member] +=
      encode_frame(Presence{seal_, record_.digest(), nick_, identities_.challenge(member)});
}

void Assembly::beat(Instant now) {
  next_beat_ = now + heartbeat;
  petitions_.expire(now);
  Id differing = 0;
  for (const Id member : charter_.members()) {
    const Link& link = links_[member];
    if (link.state != State::down && now - link.heard >= patience) {
      hang_up(member, "it has gone silent", now);
    }
    if (link.state == State::up && link.record != record_.digest()) ++differing;
    greet(member);
  }
  // One difference may be a vote in flight. One that no reading mends is read ever more rarely.
  beats_behind_ = differing >= charter_.quorum() ? beats_behind_ + 1 : 0;
  if (beats_behind_ > 1 && (std::has_single_bit(beats_behind_) || beats_behind_ % 128 == 0)) {
    catch_up_.request();
  }
}

void Assembly::change(Id member, State state, std::string reason, Instant now) {
  Link& link = links_[member];
  const bool is_news = reason != link.reason || (state == State::up && link.state != State::up);
  link.state = state;
  link.reason = std::move(reason);
  if (!is_news || !link.log_lines.spend(1, now)) return;
  business_.log.push_back(fmt::format("council: member {} at {} is {}", member,
                                      charter_.seat(member).address(), link.describe()));
}

void Assembly::hang_up(Id member, std::string reason, Instant now) {
  link_closed(member, std::move(reason), now);
  mail_.hang_up.set(member);
}

}  // namespace unsaid::council
