#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace unsaid::report {

/// Up to `most` of the indices below `size`, in falling order of `score`, without those that score
/// 0. The lower index wins a tie.
template <class Score>
std::vector<std::uint32_t> highest(std::size_t most, std::size_t size, Score score) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < size; ++i) {
    if (score(i) > 0) indices.push_back(i);
  }
  std::ranges::sort(indices, [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(score(b), a) < std::pair(score(a), b);
  });
  indices.resize(std::min(indices.size(), most));
  return indices;
}

}  // namespace unsaid::report
