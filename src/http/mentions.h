// Names that IRC does not allow, and so the rules do not find: "Ana Smith", "@ana:example.org".
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace unsaid::http {

/// Whether the chat rules can find this folded name by themselves.
bool is_one_word(std::string_view name);

struct Unmentioned {
  std::string text;
  std::size_t people = 0;  ///< The different names that were removed.
};

/// Removes `names` from a line wherever they are written as an address: with an '@', or before a
/// ':' or a ','. Anywhere else a name such as "not working" may be mere words. The names are
/// folded. The line is cleaned text, and what is left of it keeps its case.
Unmentioned remove_mentions(std::string_view line, std::vector<std::string> names);

}  // namespace unsaid::http
