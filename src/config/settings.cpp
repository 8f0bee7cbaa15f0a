#include "config/settings.h"

#include "text/spelling.h"

namespace unsaid::config {

void Settings::force_preset(moderation::Preset preset) {
  everywhere.preset = preset;
  for (auto& [name, own] : channels) own.preset.reset();
}

moderation::Preset Settings::preset_for(std::string_view name) const {
  const moderation::Preset usual = everywhere.preset.value_or(moderation::Preset::r9k);
  const auto own = channels.find(channel_key(name));
  return own == channels.end() ? usual : own->second.preset.value_or(usual);
}

moderation::Policy Settings::policy_for(std::string_view name) const {
  moderation::Policy policy = moderation::Policy::of(preset_for(name));
  for (const auto& change : everywhere.changes) change(policy);
  if (const auto own = channels.find(channel_key(name)); own != channels.end()) {
    for (const auto& change : own->second.changes) change(policy);
  }
  return policy;
}

std::function<std::optional<Seconds>(std::string_view)> Settings::remember_by_channel() const {
  moderation::Policy usual;
  for (const auto& change : everywhere.changes) change(usual);
  std::map<std::string, std::optional<Seconds>, std::less<>> particular;
  for (const auto& [key, own] : channels) particular[key] = policy_for(key).remember;
  return [remember = usual.remember, particular = std::move(particular)](std::string_view key) {
    const auto found = particular.find(key);
    return found == particular.end() ? remember : found->second;
  };
}

std::string channel_key(std::string_view name) {
  return text::lower_ascii(name);
}

}  // namespace unsaid::config
