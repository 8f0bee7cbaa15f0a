#include "config/bot_settings.h"

#include <array>
#include <vector>

#include "config/value.h"

namespace unsaid::config {
namespace {

struct TextSetting {
  std::string_view name;
  std::optional<std::string> BotSettings::* field;
};

constexpr std::array<TextSetting, 11> text_settings{{
    {"url", &BotSettings::url},
    {"nick", &BotSettings::nick},
    {"sasl_user", &BotSettings::sasl_user},
    {"sasl_password_file", &BotSettings::sasl_password_file},
    {"server_password_file", &BotSettings::server_password_file},
    {"keys_file", &BotSettings::keys_file},
    {"cert_file", &BotSettings::cert_file},
    {"ca_file", &BotSettings::ca_file},
    {"council_file", &BotSettings::council_file},
    {"metrics", &BotSettings::metrics},
    {"token_file", &BotSettings::token_file},
}};

}  // namespace

void BotSettings::lay_over(const BotSettings& flags) {
  for (const auto& [name, field] : text_settings) {
    if (flags.*field) this->*field = flags.*field;
  }
  dry_run = dry_run || flags.dry_run;
}

std::optional<std::string_view> BotSettings::difference_from(const BotSettings& other) const {
  for (const auto& [name, field] : text_settings) {
    if (this->*field != other.*field) return name;
  }
  if (dry_run != other.dry_run) return "dry_run";
  if (burst != other.burst) return "burst";
  if (commands_per_second != other.commands_per_second) return "commands_per_second";
  return std::nullopt;
}

void read_bot_settings(const Value& table, BotSettings& settings) {
  constexpr std::uint32_t most = 100'000;
  std::vector<Key> keys{
      {"dry_run", [&](const Value& value) { settings.dry_run = value.flag(); }},
      {"burst", [&](const Value& value) { settings.burst = value.number(1, most); }},
      {"commands_per_second",
       [&](const Value& value) { settings.commands_per_second = value.number(1, most); }},
  };
  for (const TextSetting& setting : text_settings) {
    keys.push_back({setting.name, [&](const Value& value) {
                      settings.*setting.field =
                          setting.name.ends_with("_file") ? value.path() : value.text();
                    }});
  }
  table.read_table(keys);
}

}  // namespace unsaid::config
