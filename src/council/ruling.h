#pragma once

#include <vector>

#include "council/record.h"

namespace unsaid::council {

/// A vote that has carried, for the members to act on.
struct Ruling {
  Motion motion;
  MemberSet hats;
  Record::Consequence consequence;

  /// The order in which members act on it. Those who voted for it come first, as they are known to
  /// be there, and the start moves with the person and their strikes to share the work.
  std::vector<Id> succession(const Charter& charter) const;
};

/// All members, from `first` round to the one before.
std::vector<Id> rotation(const Charter& charter, Id first);

}  // namespace unsaid::council
