#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace unsaid::council {

/// The first half of a SHA-256 hash.
using Digest = std::array<std::uint8_t, 16>;

Digest digest_of(std::string_view bytes);

}  // namespace unsaid::council
