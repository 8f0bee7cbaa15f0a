#pragma once

#include <string>
#include <string_view>

namespace unsaid::text {

/// Windows-1252 bytes as UTF-8.
std::string from_windows_1252(std::string_view bytes);

/// `bytes` if they are valid UTF-8, or else read as Windows-1252, which is what IRC clients do.
std::string to_utf8(std::string_view bytes);

}  // namespace unsaid::text
