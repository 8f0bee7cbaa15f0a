#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "logs/entry.h"
#include "logs/format.h"

namespace unsaid::logs {

/// Holds text that a line does not spell out in one piece. Adding to it moves nothing.
using Storage = std::deque<std::string>;

/// Reads lines of one format. No line depends on another, so each thread can have a parser of its
/// own and any part of the log.
class Parser {
 public:
  /// `format` is not `automatic`.
  Parser(Format format, JsonFields fields) : format_(format), fields_(std::move(fields)) {}

  /// Reads a line without its line break. The entry points into the line, or into the parser.
  Entry parse(std::string_view line);

 private:
  Format format_;
  JsonFields fields_;
  Storage storage_;
};

}  // namespace unsaid::logs
