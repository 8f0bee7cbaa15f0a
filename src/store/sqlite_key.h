#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "unsaid/history.h"

namespace unsaid::store {

/// A fingerprint as it is stored: big-endian, so that bytes sort as the numbers do.
using SqliteKey = std::array<std::uint8_t, 16>;

inline SqliteKey sqlite_key(Fingerprint fingerprint) {
  SqliteKey key{};
  for (std::size_t i = 0; i < 8; ++i) {
    key[7 - i] = static_cast<std::uint8_t>(fingerprint.high >> (8 * i));
    key[15 - i] = static_cast<std::uint8_t>(fingerprint.low >> (8 * i));
  }
  return key;
}

}  // namespace unsaid::store
