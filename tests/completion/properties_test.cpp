#include <random>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "reference.h"
#include "unsaid/completion.h"

namespace unsaid::completion {
namespace {

using test::PlainCompletion;
using test::utf8;

/// Short words over a few characters, so that they often share a prefix.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed), alphabet_(PlainCompletion::alphabet) {
    shuffle(alphabet_);
    alphabet_.resize(1 + below(alphabet_.size()));
  }

  std::size_t below(std::size_t bound) { return engine_() % bound; }
  void shuffle(auto& range) { std::ranges::shuffle(range, engine_); }
  char32_t character() { return alphabet_[below(alphabet_.size())]; }

  std::u32string word(std::size_t longest = 5) {
    std::u32string out(1 + below(longest), U' ');
    std::ranges::generate(out, [this] { return character(); });
    return out;
  }

 private:
  std::mt19937_64 engine_;
  std::u32string alphabet_;
};

Case case_for(bool ignore) {
  return ignore ? Case::ignore : Case::exact;
}

/// Fills the dictionary, and returns the words that were new to it.
std::vector<std::string> fill(Dictionary& dictionary, Dice& dice) {
  std::vector<std::string> words;
  for (std::size_t left = dice.below(12); left > 0; --left) {
    const std::string word = utf8(dice.word());
    if (dictionary.insert(word)) words.push_back(word);
  }
  return words;
}

std::string after_tab(const Dictionary& dictionary, std::string_view typed) {
  InputLine line(dictionary);
  line.type(typed);
  line.tab();
  return line.text();
}

RC_GTEST_PROP(Properties, TabOnlyExtendsAndASecondTabChangesNothing,
              (std::uint64_t seed, bool ignore)) {
  Dice dice(seed);
  Dictionary dictionary(case_for(ignore));
  fill(dictionary, dice);
  InputLine line(dictionary);
  for (int keys = 0; keys < 5; ++keys) {
    const std::string before = line.text();
    line.tab();
    const std::string once = line.text();
    RC_ASSERT(once.starts_with(before));
    line.tab();
    RC_ASSERT(line.text() == once);
    line.type(utf8(dice.word(1)));
  }
}

RC_GTEST_PROP(Properties, TheOrderOfInsertionDoesNotMatter, (std::uint64_t seed, bool ignore)) {
  Dice dice(seed);
  Dictionary first(case_for(ignore));
  std::vector<std::string> words = fill(first, dice);
  dice.shuffle(words);
  Dictionary second(case_for(ignore));
  for (const std::string& word : words) second.insert(word);

  RC_ASSERT(InputLine(first).candidates(99) == InputLine(second).candidates(99));
  for (const std::string& typed : {std::string(), utf8(dice.word(1)), utf8(dice.word(2))}) {
    RC_ASSERT(after_tab(first, typed) == after_tab(second, typed));
  }
}

RC_GTEST_PROP(Properties, KeysAndChangesInAnyOrderMatchTheReference,
              (std::uint64_t seed, bool ignore)) {
  Dice dice(seed);
  Dictionary dictionary(case_for(ignore));
  InputLine line(dictionary);
  PlainCompletion plain(case_for(ignore));
  std::vector<std::u32string> inserted{dice.word()};

  for (Id step = 0; step < 400; ++step) {
    const std::size_t action = dice.below(12);
    if (action < 2) {
      const std::u32string& word = inserted.emplace_back(dice.word());
      RC_ASSERT(dictionary.insert(utf8(word), step) == plain.insert(word, step));
    } else if (action < 5) {
      const std::u32string& word = inserted[dice.below(inserted.size())];
      RC_ASSERT(dictionary.erase(utf8(word)) == plain.erase(word));
    } else if (action < 7) {
      const char32_t character = dice.character();
      line.type(utf8({&character, 1}));
      plain.type(character);
    } else if (action < 9) {
      line.tab();
      plain.tab();
    } else if (action < 11) {
      line.backspace();
      plain.backspace();
    } else {
      RC_ASSERT(line.enter() == plain.enter());
    }
    RC_ASSERT(dictionary.size() == plain.size());
    RC_ASSERT(line.text() == plain.text());
    // Asking makes the line catch up, so it must also be left to fall behind.
    if (dice.below(2) == 0) continue;
    RC_ASSERT(line.candidates(SIZE_MAX) == plain.candidates());
    RC_ASSERT(line.candidate_count() == plain.candidates().size());
  }
}

}  // namespace
}  // namespace unsaid::completion
