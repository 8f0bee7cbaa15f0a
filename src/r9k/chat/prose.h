#pragma once

#include <string>
#include <string_view>

namespace unsaid::r9k::chat {

/// Appends a word of prose in folded case, with its stretched letters cut.
void append_prose(std::string_view word, std::string& out);

/// Appends a literal as it is. Some scripts have no spaces, so that a "word" with a digit may be a
/// whole sentence: their stretched letters are still cut.
void append_literal(std::string_view word, std::string& out);

}  // namespace unsaid::r9k::chat
