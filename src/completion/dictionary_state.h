#pragma once

#include <cstdint>
#include <memory>

#include "completion/trie.h"
#include "unsaid/completion.h"

namespace unsaid::completion {

struct Dictionary::State {
  /// Replaced when it is mostly erased. Lines hold on to the old one until they have caught up.
  std::shared_ptr<Trie> trie;
  std::uint64_t changes = 0;
};

}  // namespace unsaid::completion
