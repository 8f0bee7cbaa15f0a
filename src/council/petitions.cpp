#include "council/petitions.h"

#include <algorithm>

namespace unsaid::council {

bool Petitions::receive(Id sender, const Petition& petition, Instant now) {
  const auto& [subject, as_of] = petition;
  const Dossier dossier = record_.dossier(subject);
  if (dossier.standing.strikes == 0 || as_of < dossier.as_of) return false;

  Signatures& signatures = open_[subject];
  const auto ours = signatures.find(charter_.self);
  const bool had_signed = ours != signatures.end() && ours->second.as_of == as_of;
  signatures[sender] = {as_of, now + lifetime};
  if (sender == charter_.self || (!had_signed && count(signatures, as_of) >= charter_.quorum())) {
    signatures[charter_.self] = {as_of, now + lifetime};
    for (const Id member : charter_.members()) post_(member, petition);
  }
  if (count(signatures, as_of) <= std::size_t{2} * charter_.tolerated()) return false;

  // The later time makes this the newer dossier for those who catch up.
  record_.replace(subject, {.as_of = as_of + std::chrono::milliseconds(1)});
  open_.erase(subject);
  return true;
}

std::size_t Petitions::support(const Subject& subject) const {
  const auto found = open_.find(subject);
  return found == open_.end() ? 0 : count(found->second, record_.dossier(subject).as_of);
}

void Petitions::repeat_to(Id member) const {
  for (const auto& [subject, signatures] : open_) {
    const auto ours = signatures.find(charter_.self);
    if (ours != signatures.end()) post_(member, Petition{subject, ours->second.as_of});
  }
}

void Petitions::expire(Instant now) {
  for (auto& [subject, signatures] : open_) {
    std::erase_if(signatures, [now](const auto& each) { return each.second.expiry <= now; });
  }
  std::erase_if(open_, [](const auto& each) { return each.second.empty(); });
}

std::size_t Petitions::count(const Signatures& signatures, irc::Date as_of) {
  return static_cast<std::size_t>(std::ranges::count_if(
      signatures, [as_of](const auto& each) { return each.second.as_of == as_of; }));
}

}  // namespace unsaid::council
