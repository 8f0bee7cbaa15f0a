// toml++ limits the nesting of values but not that of dotted keys, and recurses once for each part
// of one. So a long enough key would overflow the stack.
#pragma once

#include <cstddef>
#include <string_view>

namespace unsaid::config {

inline constexpr std::size_t key_part_limit = 8;

/// Throws text::InputError if a key in `toml` has more parts than the limit.
void check_key_depth(std::string_view toml, std::string_view file);

}  // namespace unsaid::config
