#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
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

  std::size_t operator()(std::string_view bytes) const {
    const std::size_t size = bytes.size();
    if (size < 4 || size > 16) return of_any_size(bytes);
    // Four overlapping reads cover a name of any usual size, without a branch on that size.
    const auto read = [&bytes](std::size_t at) {
      std::uint32_t four = 0;
      std::memcpy(&four, &bytes[at], sizeof four);
      return std::uint64_t{four};
    };
    const std::size_t step = size / 8 * 4;
    return of_pair((read(0) << 32) | read(step), (read(size - 4) << 32) | read(size - 4 - step)) +
           size * 0x9E3779B97F4A7C15;
  }
  std::size_t operator()(const Fingerprint& fingerprint) const { return fingerprint.low; }

 protected:
  std::size_t of_pair(std::uint64_t a, std::uint64_t b) const {
    const Fingerprint once = multiply_wide(a ^ key_.high, b ^ key_.low);
    const Fingerprint twice = multiply_wide(once.high ^ once.low, 0x9E3779B97F4A7C15);
    return twice.high ^ twice.low;
  }

 private:
  std::size_t of_any_size(std::string_view bytes) const;

  Fingerprint key_;
};

}  // namespace unsaid::r9k
