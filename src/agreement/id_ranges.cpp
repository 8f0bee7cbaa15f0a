#include "agreement/id_ranges.h"

#include <algorithm>

namespace unsaid::agreement {

void IdRanges::append(Id id) {
  if (!ranges_.empty() && ranges_.back().last + 1 == id) {
    ranges_.back().last = id;
  } else {
    ranges_.push_back({id, id});
  }
  ++size_;
}

void IdRanges::erase(Id id) {
  auto range = std::ranges::lower_bound(ranges_, id, {}, &Range::last);
  if (range == ranges_.end() || range->first > id) return;
  const Range whole = *range;
  range = ranges_.erase(range);
  if (id < whole.last) range = ranges_.insert(range, {id + 1, whole.last});
  if (id > whole.first) ranges_.insert(range, {whole.first, id - 1});
  --size_;
}

}  // namespace unsaid::agreement
