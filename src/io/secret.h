#pragma once

#include <cstdlib>
#include <optional>
#include <string>

#include "io/source.h"
#include "text/lines.h"

namespace unsaid::io {

/// What `file` holds before its last line ends, or with no file the environment's `variable`, or
/// "". Throws InputError if the file cannot be read, or has more than `limit` bytes.
inline std::string read_secret(const std::optional<std::string>& file, const char* variable,
                               std::size_t limit = std::size_t{64} << 10) {
  const char* const value = std::getenv(variable);
  std::string secret = value == nullptr ? "" : value;
  if (file) secret = read_all(*open_text(*file), limit);
  if (file) secret.erase(secret.find_last_not_of("\r\n") + 1);
  return std::string(text::without_bom(secret));
}

}  // namespace unsaid::io
