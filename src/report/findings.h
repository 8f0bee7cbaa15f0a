#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.h"
#include "report/advice.h"
#include "report/proposal.h"
#include "report/rehearsal.h"
#include "report/timeline.h"

namespace unsaid::report {

inline constexpr std::size_t table_rows = 10;

/// Where each band of lengths starts, in characters.
inline constexpr std::array<std::uint32_t, 6> length_bands{0, 5, 10, 20, 40, 80};

/// Where each band of mutes starts.
inline constexpr std::array<Seconds, 5> mute_bands{Seconds(0), std::chrono::minutes(1),
                                                   std::chrono::minutes(10), std::chrono::hours(1),
                                                   std::chrono::days(1)};

struct Offender {
  std::string name;
  std::string channel;
  std::uint64_t messages;
  Fate fate;
  bool likely_bot;
};

struct ChannelToll {
  std::string name;
  moderation::Preset preset;
  Toll toll;
};

/// A change to the settings, and what the log would have come to under it.
struct Trial {
  Proposal proposal;
  Toll toll;
};

struct Suggestion {
  moderation::Preset preset;
  std::string toml;
  Toll toll;
};

/// All the figures of a report. Its size does not depend on the log's.
struct Findings {
  Rules rules;
  moderation::Preset preset;   ///< That of the busiest channel.
  bool mixed_presets = false;  ///< Whether another channel has the other one.
  Coverage coverage;
  std::uint64_t repeats = 0;  ///< Blocked or not.
  Toll toll;

  Timeline timeline;
  std::array<Share, length_bands.size()> blocked_by_length{};
  std::array<std::uint64_t, mute_bands.size()> people_by_longest_mute{};
  std::vector<RepeatedLine> lines;  ///< The most repeated, then a few long ones that those hide.
  std::vector<Offender> offenders;  ///< The most blocked first.
  std::size_t channel_count = 0;
  std::vector<ChannelToll> channels;  ///< The busiest first.

  std::optional<Trial> other_preset;  ///< None if that is gentle and floods cannot be told.
  std::vector<Trial> trials;          ///< Each changes one setting.
  std::vector<Suggestion> suggestions;

  /// Floods and mutes take both authors and times.
  bool knows_mutes() const { return coverage.signed_and_timed > 0; }
};

/// Studies a transcript that was read under `settings`. Suggestions are made for `written`, which
/// are the same settings before any `force_preset`.
Findings study(const Transcript& transcript, const config::Settings& settings,
               const config::Settings& written);

}  // namespace unsaid::report
