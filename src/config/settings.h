#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/bot_settings.h"
#include "logs/format.h"
#include "moderation/policy.h"
#include "unsaid/r9k.h"

namespace unsaid::config {

/// What one table of the settings file says about the policy.
struct PolicySettings {
  std::optional<moderation::Preset> preset;
  std::vector<std::function<void(moderation::Policy&)>> changes;
};

/// Everything that the settings file can hold. docs/rules.md describes it.
struct Settings {
  Rules rules = Rules::chat;
  std::optional<std::string> store;
  std::optional<std::string> channel;

  logs::Format format = logs::Format::automatic;
  logs::JsonFields jsonl;
  std::optional<std::string> nicks;
  std::optional<std::uint32_t> threads;

  BotSettings bot;

  PolicySettings everywhere;
  std::map<std::string, PolicySettings, std::less<>> channels;  ///< By `channel_key`.

  /// Makes every channel start from `preset`, as the flag does.
  void force_preset(moderation::Preset preset);

  moderation::Preset preset_for(std::string_view name) const;

  /// A channel's preset, then the settings for all channels, then its own.
  moderation::Policy policy_for(std::string_view name) const;

  /// Gives the `remember` of any channel by its key. It holds a copy of all that it needs.
  std::function<std::optional<Seconds>(std::string_view)> remember_by_channel() const;
};

/// The most bytes in a channel's name.
inline constexpr std::size_t channel_name_limit = 256;

/// A channel's name as settings and stores know it: "#Room" and "#room" are one channel.
std::string channel_key(std::string_view name);

/// The most bytes in a settings file.
inline constexpr std::size_t settings_limit = std::size_t{4} << 20;

/// Reads a TOML file. Paths in it start at its folder. Throws text::InputError, which names the
/// line of an unknown or ill-typed setting.
Settings read_settings(const std::string& path);

}  // namespace unsaid::config
