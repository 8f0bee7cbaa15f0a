#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "irc/clock.h"
#include "store/store.h"

namespace unsaid::plugin {

/// The lines of busy channels, on their way to a file. Written as they came, each would cost a
/// page. Gathered and written in order, many share a page, and yet each commit is short.
class HeldLines {
 public:
  static constexpr Seconds gathering{2};

  /// In fingerprints.
  static constexpr std::size_t limit = 500'000;

  /// Returns false if there is no room.
  bool hold(const std::string& channel, const Line& line);

  /// What is held of the forms of one line.
  std::vector<store::Sighting> find(const std::string& channel, const Line& line) const;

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

  Lines gathered_;
  Lines leaving_;
  irc::Instant gathered_until_;
  irc::Instant next_commit_;
};

}  // namespace unsaid::plugin
