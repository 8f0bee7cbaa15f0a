#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace unsaid::config {

class Value;

/// The table [bot]: how to reach a server. docs/bot.md describes each field under the same name.
struct BotSettings {
  std::optional<std::string> url;
  std::optional<std::string> nick;
  std::optional<std::string> sasl_user;
  std::optional<std::string> sasl_password_file;
  std::optional<std::string> server_password_file;
  std::optional<std::string> keys_file;
  std::optional<std::string> cert_file;
  std::optional<std::string> ca_file;
  std::optional<std::string> council_file;
  std::optional<std::string> metrics;
  std::optional<std::string> token_file;
  bool dry_run = false;
  std::uint32_t burst = 5;
  std::uint32_t commands_per_second = 1;

  /// Takes each text that `flags` has, and its dry run.
  void lay_over(const BotSettings& flags);

  /// The name of a setting in which the two differ, if there is one.
  std::optional<std::string_view> difference_from(const BotSettings& other) const;
};

void read_bot_settings(const Value& table, BotSettings& settings);

}  // namespace unsaid::config
