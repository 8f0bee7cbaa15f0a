#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "text/time.h"

namespace unsaid::logs {

/// As much of the time as a line gives.
struct Stamp {
  std::optional<std::chrono::sys_days> day;
  std::optional<Seconds> time_of_day;
};

/// What one line of a log says.
struct Entry {
  enum class Kind : std::uint8_t {
    message,  ///< Also an action or a notice.
    join,
    leave,  ///< A part, a quit or a kick.
    rename,
    other,    ///< Understood, but of no concern apart from its stamp.
    unknown,  ///< Not understood.
  };

  Kind kind = Kind::unknown;
  std::string_view nick;     ///< Who speaks, comes or goes, without an op prefix. May be empty.
  std::string_view text;     ///< The message, or the new nickname.
  std::string_view channel;  ///< If the line names one. That of an `other` holds from there on.
  Stamp stamp;
  std::string_view id;  ///< What a message and its edits share, if the log has that.
};

}  // namespace unsaid::logs
