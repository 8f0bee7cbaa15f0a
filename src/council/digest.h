#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace unsaid::council {

/// The first half of a SHA-256 hash, as little-endian numbers, which are quick to compare.
using Digest = std::array<std::uint64_t, 2>;

Digest digest_of(std::string_view bytes);

}  // namespace unsaid::council
