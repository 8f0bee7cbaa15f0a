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
  auto& [before, votes] = recent_.try_emplace(subject, Recent{dossier(subject)}).first->second;
  ageing_.emplace_back(now + horizon_, subject);
  if (carried.time() <= before.as_of) return {};

  const moderation::Policy& policy = terms_.policies.at(subject.channel);
  const auto added =
      votes.try_emplace({carried.time(), carried.said.id}, Vote{now + horizon_}).first;
  Dossier current = added == votes.begin() ? before : std::prev(added)->second.after;
  Consequence consequence;
  for (auto vote = added; vote != votes.end(); ++vote) {
    current.as_of = vote->first.first;
    const moderation::Sanction sanction =
        moderation::strike(policy, current.standing, std::chrono::floor<Seconds>(current.as_of));
    if (vote == added) consequence = {sanction, current.standing};
    // Most lines of a flood change nothing, and then neither do those after them.
    if (std::exchange(vote->second.after, current) == current) return consequence;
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
    for (; !votes.empty() && votes.begin()->second.old_at <= now; votes.erase(votes.begin())) {
      before = votes.begin()->second.after;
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

void Record::put(const Subject& subject, const Dossier& dossier) {
  const auto [place, is_new] = dossiers_.try_emplace(subject);
  if (!is_new) toggle(subject, place->second);
  place->second = dossier;
  toggle(subject, dossier);
  unsaved_.insert(subject);
}

void Record::toggle(const Subject& subject, const Dossier& dossier) {
  std::ranges::transform(digest_, digest_of(wire::encode(subject, dossier)), digest_.begin(),
                         std::bit_xor());
}

}  // namespace unsaid::council
