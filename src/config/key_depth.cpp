#include "config/key_depth.h"

#include <algorithm>
#include <string>

#include "text/input_error.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::config {
namespace {

/// Removes the string that `rest` starts with, in any of TOML's four kinds of quotes.
void skip_string(std::string_view& rest) {
  const char quote = rest.front();
  const std::string mark(rest.starts_with(std::string(3, quote)) ? 3 : 1, quote);
  rest.remove_prefix(mark.size());
  while (!rest.empty() && !text::take_prefix(rest, mark)) {
    const bool escapes = quote == '"' && rest.front() == '\\' && rest.size() > 1;
    rest.remove_prefix(escapes ? 2 : 1);
  }
  // A string in three quotes may itself end in quotes.
  if (mark.size() == 3) rest.remove_prefix(std::min(rest.find_first_not_of(quote), rest.size()));
}

}  // namespace

void check_key_depth(std::string_view toml, std::string_view file) {
  std::size_t parts = 1;
  for (std::string_view rest = toml; !rest.empty();) {
    const char sign = rest.front();
    if (sign == '"' || sign == '\'') {
      skip_string(rest);
      continue;
    }
    rest.remove_prefix(sign == '#' ? std::min(rest.find('\n'), rest.size()) : 1);
    if (sign == '\n' || sign == '=' || sign == ',') parts = 1;
    if (sign == '.' && ++parts > key_part_limit) {
      const auto breaks = std::count(toml.begin(), rest.begin(), '\n');
      throw text::InputError(
          file, static_cast<std::uint64_t>(breaks) + 1,
          "a dotted key is longer than the limit of " + text::counted(key_part_limit, "part"));
    }
  }
}

}  // namespace unsaid::config
