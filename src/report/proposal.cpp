#include "report/proposal.h"

#include <algorithm>

#include <fmt/core.h>

#include "r9k/rules.h"
#include "report/markup.h"
#include "text/utf8.h"
#include "text/windows_1252.h"

namespace unsaid::report {
namespace {

void add_missing(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& item : more) {
    if (std::ranges::find(list, item) == list.end()) list.push_back(item);
  }
}

std::string toml_string(std::string_view bytes) {
  const std::string valid = text::to_utf8(bytes);
  std::string out = "\"";
  for (std::string_view rest = valid; !rest.empty();) {
    const char32_t character = text::take_character(rest).value_or(U'\uFFFD');
    if (character == '"' || character == '\\') out += '\\';
    append_visibly(out, character);
  }
  return out + '"';
}

std::string toml_list(std::string_view key, const std::vector<std::string>& items) {
  std::string out = fmt::format("{} = [\n", key);
  for (const std::string& item : items) out += fmt::format("  {},\n", toml_string(item));
  return out + "]\n";
}

}  // namespace

config::Settings Proposal::applied_to(config::Settings settings) const {
  if (preset) settings.everywhere.preset = preset;
  settings.everywhere.changes.emplace_back([proposal = *this](moderation::Policy& policy) {
    policy.min_length = std::max(policy.min_length, proposal.min_length);
    add_missing(policy.allowed_phrases, proposal.allowed_phrases);
    add_missing(policy.exempt, proposal.exempt);
  });
  return settings;
}

std::string Proposal::as_toml(const config::Settings& settings) const {
  config::Settings shared = applied_to(settings);
  shared.channels.clear();
  const moderation::Policy policy = shared.policy_for("");

  std::string out =
      fmt::format("preset = \"{}\"\n", moderation::preset_names[shared.preset_for("")]);
  if (shared.rules != Rules::chat)
    out += fmt::format("rules = \"{}\"\n", r9k::rules_names[shared.rules]);
  if (min_length > 0) out += fmt::format("min_length = {}\n", policy.min_length);
  if (!allowed_phrases.empty()) out += toml_list("allowed_phrases", policy.allowed_phrases);
  if (!exempt.empty()) out += toml_list("exempt", policy.exempt);
  return out;
}

}  // namespace unsaid::report
