#include "r9k/phrases.h"

#include "r9k/chat/fold.h"
#include "r9k/chat/icu.h"
#include "r9k/chat/words.h"

namespace unsaid::r9k {

std::string phrase_key(Rules rules, std::string_view normalised) {
  if (rules == Rules::strict) return std::string(normalised);
  thread_local std::string plain;
  thread_local std::string folded;
  std::string_view line = normalised;
  if (!std::ranges::all_of(line, text::is_ascii)) {
    plain.clear();
    chat::append_normalised(chat::nfkc(), line, plain);  // Exponents too.
    // This is NFKC's form of the "´" that people type for an apostrophe.
    constexpr std::string_view lone_accent = " \u0301";
    for (std::size_t at = 0; (at = plain.find(lone_accent, at)) != std::string::npos;) {
      plain.replace(at, lone_accent.size(), "'\u00AD");  // The same size, and invisible.
    }
    line = plain;
  }
  chat::fold(line, folded);

  std::string key;
  key.reserve(folded.size());
  for (chat::Word word = chat::Word::first_of(folded); !word.empty(); word = word.next()) {
    std::string_view core = chat::WordParts(word.text()).core;
    if (!core.empty() && !key.empty()) key += ' ';
    char32_t previous = 0;
    std::size_t copies = 0;
    while (!core.empty()) {
      const char32_t character = text::take_valid(core);
      if (chat::is_joiner(character)) continue;
      copies = character == previous ? copies + 1 : 1;
      previous = character;
      const chat::Traits traits = chat::traits_of(character);
      if (copies <= 2 || !traits.letter || traits.numeral) {
        text::append_character(key, character);
      }
    }
  }
  if (key.empty()) key = normalised;
  return key;
}

}  // namespace unsaid::r9k
