#include "moderation/screen.h"

#include <algorithm>

#include "r9k/chat/fold.h"

namespace unsaid::moderation {
namespace {

std::string folded(std::string_view text) {
  std::string out;
  r9k::chat::fold(text, out);
  return out;
}

std::vector<std::string> as_prefixes(Rules rules, std::vector<std::string> prefixes) {
  if (rules == Rules::chat) std::ranges::transform(prefixes, prefixes.begin(), folded);
  std::erase(prefixes, "");
  return prefixes;
}

bool starts_with_any(const r9k::Batch& batch, std::size_t index,
                     const std::vector<std::string>& prefixes) {
  return std::ranges::any_of(
      prefixes, [&](const std::string& prefix) { return batch.starts_with(index, prefix); });
}

}  // namespace

Screen::Screen(Rules rules, Policy policy)
    : policy_(std::move(policy)),
      exempt_(policy_.exempt),
      allowed_prefixes_(as_prefixes(rules, policy_.allowed_prefixes)),
      command_prefixes_(as_prefixes(rules, policy_.command_prefixes)) {
  if (policy_.allowed_phrases.empty()) return;

  r9k::Batch batch(rules);
  r9k::Messages& phrases = batch.start();
  for (const std::string& phrase : policy_.allowed_phrases) phrases.add(phrase);
  batch.run(r9k::Nicknames(rules), r9k::Fingerprinter(Secret{}));
  for (std::size_t i = 0; i < batch.size(); ++i) allowed_phrases_.add(batch.phrase_key(i));
}

Wording Screen::wording(const r9k::Batch& batch, std::size_t index) const {
  return {.length = static_cast<std::uint32_t>(batch.length(index)),
          .allowed_phrase =
              !allowed_phrases_.empty() && allowed_phrases_.contains(batch.phrase_key(index)),
          .allowed_prefix = starts_with_any(batch, index, allowed_prefixes_),
          .command = starts_with_any(batch, index, command_prefixes_),
          .names_crowd = batch.names_at_least(index, policy_.crowd_size)};
}

Reason Screen::assess(const Utterance& utterance, Wording wording) {
  const auto passes = [&](Reason reason) {
    return utterance.history == Verdict::keep ? Reason::unsaid : reason;
  };
  if (utterance.exempt) return passes(Reason::exempt);
  // Otherwise "hi" and twenty nicknames could be said for ever.
  if (!wording.names_crowd) {
    if (wording.length < policy_.min_length) return passes(Reason::too_short);
    if (wording.allowed_phrase || wording.allowed_prefix) return passes(Reason::allowed);
  }
  return passes(policy_.strike_on == Offence::flood ? assess_flood(utterance, wording)
                                                    : Reason::repeat);
}

Reason Screen::assess_flood(const Utterance& utterance, Wording wording) {
  if (!utterance.can_flood) return Reason::no_flood;
  const FloodWatch::Origin origin{utterance.author, utterance.message, utterance.pardoned_at};
  // People say "ok" and ask bots the same thing all day, so those must come faster to be a flood.
  const bool everyday = wording.command || wording.length < policy_.short_length;
  const bool flood =
      floods_.note_copy(utterance.line, origin,
                        everyday ? FloodWatch::Limit{policy_.short_copies, policy_.short_window}
                                 : FloodWatch::Limit{policy_.flood_copies, policy_.flood_window});
  const bool raid =
      !wording.command && wording.length >= policy_.raid_length &&
      floods_.note_author(utterance.line, origin, {policy_.raid_authors, policy_.raid_window});
  if (flood) return Reason::flood;
  return raid ? Reason::raid : Reason::no_flood;
}

}  // namespace unsaid::moderation
