#pragma once

#include <string>
#include <string_view>

namespace unsaid::r9k::chat {

/// Sets `out` to what a reader sees in `message`, which is its cleaned text: valid UTF-8, in NFKC
/// but for exponents, without formatting, invisible characters, decorations or look-alikes, and
/// with the space as its only blank. Letters keep their case.
void clean(std::string_view message, std::string& out);

/// Appends cleaned text in folded case.
void append_folded_case(std::string_view text, std::string& out);

/// Sets `out` to the cleaned text of `message` in folded case. Nicknames are compared in this form.
void fold(std::string_view message, std::string& out);

/// True for the one kind of printable ASCII that `clean` changes.
inline bool is_action(std::string_view message) {
  return message.starts_with("/me ");
}

}  // namespace unsaid::r9k::chat
