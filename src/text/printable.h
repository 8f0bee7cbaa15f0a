#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace unsaid::text {

/// `text` made safe for a terminal: control characters, changes of writing direction and bytes
/// that are not UTF-8 are written as \xNN.
std::string printable(std::string_view text);

/// A user's text for an error message: printable, cut to 40 characters, and in single quotes.
std::string quote(std::string_view text);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);
std::string with_commas(std::string digits);

/// "1 line" or "1,200 lines", for a noun whose plural ends in s.
std::string counted(std::uint64_t number, std::string_view noun);

}  // namespace unsaid::text
