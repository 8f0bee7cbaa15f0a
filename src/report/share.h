#pragma once

#include <cstdint>

namespace unsaid::report {

/// So many out of so many.
struct Share {
  std::uint64_t part = 0;
  std::uint64_t whole = 0;

  void count(bool in_part) {
    part += in_part ? 1 : 0;
    ++whole;
  }

  /// 0 if there is no whole.
  double percent() const {
    return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
  }

  bool operator==(const Share&) const = default;
};

}  // namespace unsaid::report
