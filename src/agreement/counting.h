#pragma once

#include <cstdint>

#include "agreement/game.h"
#include "agreement/word.h"

namespace unsaid::agreement {

/// Whether good listeners take hat when a good friend says hat to `good` of them and to `bad` ones
/// who pass it on as cat, and it is passed on `relays` times. docs/architecture.md has the proof.
constexpr bool hat_survives(std::uint32_t good, std::uint32_t bad, std::uint32_t relays) {
  return relays == 0 || bad == 0 || good >= bad + relays;
}

/// The outcome of a game whose bad listeners say cat or nothing, without sending its messages.
class Counting {
 public:
  explicit Counting(const Game& game);

  /// What a good listener takes who was told `word` by the leader.
  Word taken(Word told) const { return told == Word::hat ? after_hat_ : after_cat_; }

 private:
  Word after_cat_ = Word::cat;
  Word after_hat_ = Word::hat;
};

}  // namespace unsaid::agreement
