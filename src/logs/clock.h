#pragma once

#include <optional>
#include <string_view>

#include "logs/entry.h"

namespace unsaid::logs {

/// Turns the stamps of a log, which often lack the date, into times.
class Clock {
 public:
  /// Begins a file, whose path may hold its date. Without one, the last file runs on.
  void start_file(std::string_view path);

  /// Moves on to a line's stamp. A line without one has the time of the line before.
  void advance(const Stamp& stamp);

  /// Nothing until the log has given a time.
  std::optional<Time> now() const { return now_; }

  /// Whether the log has given a date. If not, its first day counts as 1 January 1970.
  bool is_dated() const { return dated_; }

 private:
  std::optional<Time> now_;
  bool dated_ = false;
};

}  // namespace unsaid::logs
