#pragma once

#include <string>
#include <string_view>

namespace unsaid::r9k::chat {

/// Sets `out` to `message` under chat rules 1 to 4: valid UTF-8 in NFKC and folded case, without
/// formatting, invisible characters or look-alikes, and with the space as its only blank.
void fold(std::string_view message, std::string& out);

/// True for the one kind of printable ASCII that `fold` does more to than lower its case.
inline bool is_action(std::string_view message) {
  return message.starts_with("/me ");
}

}  // namespace unsaid::r9k::chat
