#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace unsaid::r9k::chat {

/// What the chat rules need to know about a character.
struct Traits {
  bool known : 1;      ///< False only in the cache, for a character not yet looked up.
  bool blank : 1;      ///< White space, or drawn as such.
  bool invisible : 1;  ///< Controls, joiners, direction marks, variation selectors, tags.
  bool attaches : 1;   ///< NFKC may reorder it, or join it to what comes before.
  bool unstable : 1;   ///< NFKC may change it.
  bool has_case : 1;   ///< Folding changes it.
  bool letter : 1;
  bool latin : 1;  ///< A letter of the Latin script.
  bool numeral : 1;
  bool in_word : 1;      ///< A letter, a digit or a mark.
  bool in_nickname : 1;  ///< That, or one of the signs that IRC allows.
  bool punctuation : 1;  ///< The kind that is dropped at the edge of a word.
};

/// Asks ICU, which takes a dozen calls.
Traits look_up_traits(char32_t character);

inline Traits traits_of(char32_t character) {
  // The first two planes hold the living scripts and the emoji.
  static constinit std::array<std::atomic<Traits>, 0x20000> cache{};
  if (character >= cache.size()) return look_up_traits(character);
  Traits traits = cache[character].load(std::memory_order_relaxed);
  if (!traits.known) {
    traits = look_up_traits(character);
    cache[character].store(traits, std::memory_order_relaxed);
  }
  return traits;
}

}  // namespace unsaid::r9k::chat
