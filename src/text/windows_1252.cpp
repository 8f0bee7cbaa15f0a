#include "text/windows_1252.h"

#include <array>
#include <numeric>
#include <stdexcept>

#include <unicode/unistr.h>

#include "text/utf8.h"

namespace unsaid::text {
namespace {

icu::UnicodeString decode_every_byte() {
  std::array<unsigned char, 256> bytes{};
  std::iota(bytes.begin(), bytes.end(), 0);
  icu::UnicodeString table(reinterpret_cast<const char*>(bytes.data()), 256, "windows-1252");
  if (table.length() != 256) throw std::runtime_error("ICU has no table for Windows-1252");
  return table;
}

}  // namespace

std::string from_windows_1252(std::string_view bytes) {
  static const icu::UnicodeString table = decode_every_byte();
  std::string out;
  for (const char byte : bytes) append_character(out, table[static_cast<unsigned char>(byte)]);
  return out;
}

std::string to_utf8(std::string_view bytes) {
  return is_valid_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
}

}  // namespace unsaid::text
