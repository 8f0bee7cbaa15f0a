#include "council/ruling.h"

#include <algorithm>
#include <iterator>

namespace unsaid::council {

std::vector<Id> Ruling::succession(const Charter& charter) const {
  const auto start =
      static_cast<Id>(digest_of(motion.subject.person).front()) + consequence.standing.strikes;
  std::vector<Id> order;
  for (const bool hat : {true, false}) {
    std::ranges::copy_if(rotation(charter, 1 + start % charter.size()), std::back_inserter(order),
                         [&](Id member) { return hats[member] == hat; });
  }
  return order;
}

std::vector<Id> rotation(const Charter& charter, Id first) {
  std::vector<Id> order(charter.size());
  for (Id i = 0; i < charter.size(); ++i) order[i] = 1 + (first - 1 + i) % charter.size();
  return order;
}

}  // namespace unsaid::council
