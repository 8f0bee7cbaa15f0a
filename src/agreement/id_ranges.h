#pragma once

#include <cstdint>
#include <vector>

#include "unsaid/agreement.h"

namespace unsaid::agreement {

/// A set of IDs as runs of neighbours, such as 2-5 and 9, so that a million take no room.
class IdRanges {
 public:
  struct Range {
    Id first;
    Id last;
  };

  /// `id` must be above all that are there.
  void append(Id id);

  /// Removes `id`, if it is there.
  void erase(Id id);

  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Id front() const { return ranges_.front().first; }
  const std::vector<Range>& ranges() const { return ranges_; }

 private:
  std::vector<Range> ranges_;
  std::uint32_t size_ = 0;
};

}  // namespace unsaid::agreement
