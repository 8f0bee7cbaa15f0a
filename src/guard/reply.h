#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "text/time.h"

namespace unsaid::guard {

struct Field {
  std::string_view name;  ///< A literal.
  std::variant<bool, std::int64_t, std::string> value;
};

/// One line of an answer, for people and for programs. Neither form is escaped yet.
struct Row {
  std::string text;
  std::vector<Field> fields;
};

using Rows = std::vector<Row>;

struct Reply {
  /// As the console's exit status.
  enum class Status : std::uint8_t { ok, failed, bad_input };

  /// What the console does next.
  enum class Sequel : std::uint8_t { none, watch, quit };

  Status status = Status::ok;
  std::string error;
  Rows rows;
  Sequel sequel = Sequel::none;
};

/// Such as "2030-01-31T12:00:00Z".
std::string format_time(Time time);

/// A chat line as UTF-8, without IRC's formatting codes. An action starts with "/me".
std::string plain_text(std::string_view message);

}  // namespace unsaid::guard
