#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "unsaid/history.h"

namespace unsaid::r9k {

/// The upper and lower halves of a product.
constexpr Fingerprint multiply_wide(std::uint64_t a, std::uint64_t b) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{a} * b;
  return {static_cast<std::uint64_t>(product >> 64), static_cast<std::uint64_t>(product)};
}

/// The hash for tables whose keys strangers choose, such as nicknames. It has a random key for each
/// process, so that nobody can pick names that collide.
class KeyedHash {
 public:
  using is_transparent = void;
  using is_avalanching = std::true_type;

  KeyedHash();

  std::size_t operator()(std::string_view bytes) const;
  std::size_t operator()(const Fingerprint& fingerprint) const { return fingerprint.low; }

 protected:
  std::size_t of_pair(std::uint64_t a, std::uint64_t b) const {
    const Fingerprint once = multiply_wide(a ^ key_.high, b ^ key_.low);
    const Fingerprint twice = multiply_wide(once.high ^ once.low, 0x9E3779B97F4A7C15);
    return twice.high ^ twice.low;
  }

 private:
  Fingerprint key_;
};

}  // namespace unsaid::r9k
