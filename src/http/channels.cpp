#include "http/channels.h"

namespace unsaid::http {
namespace {

moderation::Policy striking_on_repeats(moderation::Policy policy) {
  policy.strike_on = moderation::Offence::repeat;
  return policy;
}

moderation::Policy usual_policy(config::Settings settings) {
  settings.channels.clear();
  return settings.policy_for("");
}

}  // namespace

Rulebook::Rulebook(Rules rules, const moderation::Policy& policy)
    : screen(rules, policy), rehearsal(rules, striking_on_repeats(policy)), nicknames(rules) {
  for (const std::string& word : policy.common_words) nicknames.add_common_word(word);
}

store::ChannelHistory& Channel::history(store::Store& store) {
  if (!view) view = store.history(key, policy().remember);
  return *view;
}

Channels::Channels(const config::Settings& settings)
    : usual_(settings.rules, usual_policy(settings)) {
  for (const auto& [key, own] : settings.channels) {
    particular_.try_emplace(key, settings.rules, settings.policy_for(key));
  }
}

Channel& Channels::find(std::string_view name) {
  const std::string key = config::channel_key(name);
  if (const auto known = channels_.find(key); known != channels_.end()) return known->second;
  const auto own = particular_.find(key);
  Rulebook* const rulebook = own == particular_.end() ? &usual_ : &own->second;
  return channels_.emplace(key, Channel{key, rulebook, salter_(key)}).first->second;
}

void Channels::trim() {
  if (channels_.size() <= most_kept) return;
  std::erase_if(channels_, [](const auto& entry) { return !entry.second.half_swept; });
  if (channels_.size() > most_kept / 2) channels_.clear();
}

}  // namespace unsaid::http
