#pragma once

#include <string_view>

#include "completion/trie.h"

namespace unsaid::completion {

/// How much text `prefetch` looks at.
inline constexpr std::size_t prefetch_size = 512;

/// Brings into the processor's cache what typing `ascii` is about to read, where each `separator`
/// starts again from an empty line. Only speed depends on it.
///
/// One walk down a large trie spends most of its time waiting for memory, level after level.
/// This takes all the walks down together, so that their waits overlap.
void prefetch(const Trie& trie, std::string_view ascii, char separator);

}  // namespace unsaid::completion
