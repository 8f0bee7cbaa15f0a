#pragma once

#include <cstdint>
#include <string_view>

#include "unsaid/agreement.h"

namespace unsaid::agreement {

constexpr std::string_view name_of(Word word) {
  return word == Word::hat ? "hat" : "cat";
}

constexpr Word opposite(Word word) {
  return word == Word::hat ? Word::cat : Word::hat;
}

struct Tally {
  std::uint32_t hats = 0;
  std::uint32_t cats = 0;

  void add(Word word, std::uint32_t times = 1) { (word == Word::hat ? hats : cats) += times; }

  /// A tie goes to cat.
  Word winner() const { return hats > cats ? Word::hat : Word::cat; }

  bool operator==(const Tally&) const = default;
};

}  // namespace unsaid::agreement
