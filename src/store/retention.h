// Whose `remember` decides when a channel's lines are freed. See docs/storage.md.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "text/names.h"
#include "text/time.h"

namespace unsaid::store {

/// The kinds of program that add lines. `logs` is `filter` and `learn`; the others are moderators.
enum class Writer : std::uint8_t { logs, serve, bot, module };
inline constexpr text::Names<Writer, 4> writer_names{{"logs", "serve", "bot", "module"}};

/// What a store records of a channel: who last added to it, and under which `remember`.
struct ChannelRetention {
  std::optional<Writer> writer;  ///< None if the channel was last written in format 1.
  std::optional<Seconds> remember;

  bool has_moderator() const { return writer.value_or(Writer::logs) != Writer::logs; }
  bool operator==(const ChannelRetention&) const = default;
};

/// One process's settings. They never shorten the life of another kind of moderator's lines.
struct Retention {
  Writer writer = Writer::logs;

  /// The `remember` of any channel, by its key. Only a moderator needs it.
  std::function<std::optional<Seconds>(std::string_view channel)> remember;

  /// What to record when this process adds lines under `used`.
  ChannelRetention after_write(const ChannelRetention& stored, std::optional<Seconds> used) const;

  /// What to record when this process sweeps the channel: its settings may have changed.
  ChannelRetention after_sweep(std::string_view channel, const ChannelRetention& stored) const;

  /// The age at which this process frees the channel's lines, if it does.
  std::optional<Seconds> lifetime(std::string_view channel, const ChannelRetention& stored) const;
};

/// Spaces out the rounds in which a store is swept: the shorter `remember`, the more often.
class SweepSchedule {
 public:
  /// Takes note of a `remember` that is in use.
  void note(std::optional<Seconds> remember);

  /// Has the next round start without a rest, as after a change of settings.
  void start_soon() { ended_.reset(); }

  /// Calls `step` if a round is due or under way, and returns whether the round goes on, as `step`
  /// does. An exception from `step` ends the round.
  bool run(Time now, const std::function<bool()>& step);

 private:
  void end_round(Time now, Seconds least_rest);

  Seconds rest_{60};
  Seconds least_rest_{};
  std::optional<Time> started_;
  std::optional<Time> ended_;
};

/// How long a store keeps the time of a pardon, if the person has no record besides.
inline constexpr Seconds pardon_lifetime = std::chrono::days(30);

}  // namespace unsaid::store
