#include "council/record.h"

#include <algorithm>
#include <functional>

#include "council/wire.h"

namespace unsaid::council {

Record::Record(const Terms& terms, std::chrono::milliseconds horizon, store::Ledger& ledger)
    : terms_(terms), horizon_(horizon) {
  for (const auto& [channel, policy] : terms.policies) {
    for (const store::Dossier& stored : ledger.dossiers(channel)) {
      put({channel, stored.person}, {stored.standing, stored.as_of});
    }
  }
  saved();
}

Dossier Record::dossier(const Subject& subject) const {
  const auto found = dossiers_.find(subject);
  return found == dossiers_.end() ? Dossier() : found->second;
}

Record::Consequence Record::add(const Motion& carried, Instant now) {
  const Subject& subject = carried.subject;
  Dossier current = dossier(subject);
  Recent& recent = recent_.try_emplace(subject, Recent{current}).first->second;
  ageing_.emplace_back(now + horizon_, subject);
  if (carried.time() <= recent.before.as_of) return {};

  const auto added =
      recent.votes.try_emplace({carried.time(), carried.said.id}, now + horizon_).first;
  auto vote = added;
  if (std::next(added) != recent.votes.end()) {
    current = recent.before;
    vote = recent.votes.begin();
  }
  Consequence consequence;
  for (; vote != recent.votes.end(); ++vote) {
    const Consequence each = strike(subject, current, vote->first.first);
    if (vote == added) consequence = each;
  }
  put(subject, current);
  return consequence;
}

void Record::replace(const Subject& subject, const Dossier& dossier) {
  recent_.erase(subject);
  put(subject, dossier);
}

void Record::tick(Instant now) {
  for (; !ageing_.empty() && ageing_.front().first <= now; ageing_.pop_front()) {
    const auto found = recent_.find(ageing_.front().second);
    if (found == recent_.end()) continue;
    auto& [before, votes] = found->second;
    for (; !votes.empty() && votes.begin()->second <= now; votes.erase(votes.begin())) {
      strike(found->first, before, votes.begin()->first.first);
    }
    if (votes.empty()) recent_.erase(found);
  }
}

void Record::save(store::Ledger& ledger) const {
  for (const Subject& subject : unsaved_) {
    const auto& [standing, as_of] = dossiers_.at(subject);
    ledger.put_dossier(subject.channel, {subject.person, standing, as_of});
  }
}

Record::Consequence Record::strike(const Subject& subject, Dossier& dossier, irc::Date time) const {
  dossier.as_of = time;
  const moderation::Sanction sanction = moderation::strike(
      terms_.policies.at(subject.channel), dossier.standing, std::chrono::floor<Seconds>(time));
  return {sanction, dossier.standing};
}

void Record::put(const Subject& subject, const Dossier& dossier) {
  const auto [place, is_new] = dossiers_.try_emplace(subject);
  if (!is_new) toggle(subject, place->second);
  place->second = dossier;
  toggle(subject, dossier);
  unsaved_.insert(subject);
}

void Record::toggle(const Subject& subject, const Dossier& dossier) {
  std::ranges::transform(digest_, digest_of(wire::encode(subject, dossier)), digest_.begin(),
                         std::bit_xor<std::uint8_t>());
}

}  // namespace unsaid::council
