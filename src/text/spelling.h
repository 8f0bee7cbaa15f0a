#pragma once

#include <span>
#include <string>
#include <string_view>

namespace unsaid::text {

/// The one of `names`, which is not empty, that takes the fewest edits to reach from `word`.
std::string_view nearest(std::string_view word, std::span<const std::string_view> names);

/// `text` with A to Z in lower case.
std::string lower_ascii(std::string_view text);

}  // namespace unsaid::text
