#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "plugin/errand.h"
#include "store/store.h"

namespace unsaid::plugin {

/// Lines on their way to a file. Written as they came, each would cost a page and a sync. Gathered
/// and written in order, many share both, and yet each commit is short.
class HeldLines {
 public:
  /// In fingerprints.
  static constexpr std::size_t limit = 500'000;

  /// A line waits for up to `gathering` before it is written.
  explicit HeldLines(std::chrono::milliseconds gathering) : gathering_(gathering) {}

  /// Returns false if there is no room.
  bool hold(const Terms& channel, const Line& line);

  /// Whether a line repeats one that is held.
  bool is_repeat(const Terms& channel, const Line& line) const;

  bool empty() const { return gathered_.empty() && leaving_.empty(); }
  bool is_writing() const { return !leaving_.empty(); }

  /// Stops gathering what is held now.
  void release();

  /// When `write_some` next has work.
  irc::Instant due() const;

  /// Makes one commit, which must be due. If that throws, the lines are still held.
  void write_some(store::Store& store);

 private:
  using Lines = std::map<std::pair<std::string, Fingerprint>, Time>;

  std::chrono::milliseconds gathering_;
  Lines gathered_;
  Lines leaving_;
  std::map<std::string, std::optional<Seconds>> remember_;  // By channel.
  irc::Instant gathered_until_;
  irc::Instant next_commit_;
};

}  // namespace unsaid::plugin
