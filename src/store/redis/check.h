#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "store/redis/address.h"
#include "unsaid/r9k.h"

namespace unsaid::store::redis {

struct Findings {
  int format;
  Rules rules;
  std::map<std::string, std::uint64_t> fingerprints;  ///< By channel.
  std::vector<std::string> warnings;  ///< Of servers' settings under which it can lose lines.
};

/// Reads all that a store holds, a little at a time, and changes nothing. Throws StoreError, with
/// what is wrong, if it is damaged, and text::InputError if there is none.
Findings check_store(Address address);

}  // namespace unsaid::store::redis
