#include "text/windows_1252.h"

#include <cstdint>
#include <stdexcept>

#include <unicode/unistr.h>

#include "text/utf8.h"

namespace unsaid::text {

std::string from_windows_1252(std::string_view bytes) {
  const auto size = static_cast<std::int32_t>(bytes.size());
  const icu::UnicodeString decoded(bytes.data(), size, "windows-1252");
  if (decoded.length() != size) throw std::runtime_error("ICU cannot decode Windows-1252");
  std::string out;
  return decoded.toUTF8String(out);
}

std::string to_utf8(std::string_view bytes) {
  return is_valid_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
}

}  // namespace unsaid::text
