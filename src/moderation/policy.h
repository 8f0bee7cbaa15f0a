#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "text/names.h"
#include "text/time.h"

namespace unsaid::moderation {

enum class Preset : std::uint8_t { r9k, gentle };
inline constexpr text::Names<Preset, 2> preset_names{{"r9k", "gentle"}};

enum class Offence : std::uint8_t { repeat, flood };
inline constexpr text::Names<Offence, 2> offence_names{{"repeat", "flood"}};

/// How one channel is moderated. The defaults are the preset r9k. docs/rules.md describes each
/// field under the same name.
struct Policy {
  static Policy of(Preset preset);

  /// What is blocked, and earns a strike.
  Offence strike_on = Offence::repeat;

  // What a strike costs.
  std::uint32_t warnings = 0;
  Seconds first_mute{4};
  std::uint32_t mute_factor = 4;
  Seconds longest_mute = std::chrono::days(1);
  Seconds halve_after = std::chrono::hours(6);

  // What makes a flood.
  std::uint32_t flood_copies = 3;
  Seconds flood_window = std::chrono::minutes(10);
  std::uint32_t short_length = 20;
  std::uint32_t short_copies = 4;
  Seconds short_window = std::chrono::minutes(1);
  std::vector<std::string> command_prefixes{"!"};
  std::uint32_t raid_length = 40;
  std::uint32_t raid_authors = 3;
  Seconds raid_window = std::chrono::minutes(1);

  // What may be repeated.
  std::uint32_t min_length = 0;
  std::vector<std::string> allowed_phrases;
  std::vector<std::string> allowed_prefixes;
  std::uint32_t crowd_size = 3;
  std::vector<std::string> exempt;

  std::optional<Seconds> remember;  ///< Nothing means for ever.
  std::vector<std::string> common_words;

  // What only a live channel has.
  bool exempt_ops = true;
  bool exempt_voiced = true;
  bool exempt_services = true;
  bool exempt_bots = false;
  std::uint32_t widen_after = 0;  ///< Zero means never.
  std::vector<std::string> gateways;
  std::optional<Seconds> raid_lock;

  bool operator==(const Policy&) const = default;
};

}  // namespace unsaid::moderation
