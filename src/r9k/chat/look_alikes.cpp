#include "r9k/chat/look_alikes.h"

#include <algorithm>
#include <unordered_map>

#include <unicode/uchar.h>
#include <unicode/uspoof.h>

#include "r9k/chat/characters.h"
#include "r9k/chat/icu.h"
#include "text/utf8.h"

namespace unsaid::r9k::chat {
namespace {

/// Unicode's prototype for all that looks like `letter`.
std::string skeleton_of(char32_t letter) {
  static const icu::LocalUSpoofCheckerPointer checker(
      call_icu([](UErrorCode& status) { return uspoof_open(&status); }));
  icu::UnicodeString skeleton;
  call_icu([&](UErrorCode& status) {
    const icu::UnicodeString text(static_cast<UChar32>(letter));
    return &uspoof_getSkeletonUnicodeString(checker.getAlias(), 0, text, skeleton, &status);
  });
  std::string utf8;
  return skeleton.toUTF8String(utf8);
}

/// The ASCII letter, with any accents, that a letter of another script looks like, or nothing.
std::string look_up_twin(char32_t letter) {
  std::string twin = skeleton_of(letter);
  // The prototypes of "m" and "I" are "rn" and "l", but ASCII itself is never remapped.
  if (twin.starts_with("rn")) twin.replace(0, 2, "m");
  if (twin.starts_with('l') && u_isupper(static_cast<UChar32>(letter)) != 0) twin[0] = 'I';

  std::string_view rest = twin;
  if (twin.empty() || !text::is_ascii(twin[0]) || !traits_of(text::take_valid(rest)).letter)
    return {};
  while (!rest.empty()) {
    if (!traits_of(text::take_valid(rest)).attaches) return {};
  }
  return twin;
}

const std::string& latin_twin(char32_t letter) {
  thread_local std::unordered_map<char32_t, std::string> twins;
  const auto known = twins.find(letter);
  return known != twins.end() ? known->second : twins[letter] = look_up_twin(letter);
}

bool is_foreign_letter(Traits traits) {
  return traits.letter && !traits.latin;
}

bool has_latin(std::string_view text) {
  while (!text.empty()) {
    if (traits_of(text::take_valid(text)).latin) return true;
  }
  return false;
}

/// Removes from `word` a run of letters, digits and marks, and the sign that ends it.
std::string_view take_part(std::string_view& word) {
  const std::string_view whole = word;
  while (!word.empty() && traits_of(text::take_valid(word)).in_word) {
  }
  return whole.substr(0, whole.size() - word.size());
}

bool could_pass_for_latin(std::string_view part) {
  while (!part.empty()) {
    const char32_t character = text::take_valid(part);
    if (is_foreign_letter(traits_of(character)) && latin_twin(character).empty()) return false;
  }
  return true;
}

void append_as_latin(std::string_view part, std::string& out) {
  while (!part.empty()) {
    const char32_t character = text::take_valid(part);
    if (is_foreign_letter(traits_of(character)) && !latin_twin(character).empty()) {
      out += latin_twin(character);
    } else {
      text::append_character(out, character);
    }
  }
}

void append_word(std::string_view word, std::string& out) {
  if (std::ranges::all_of(word, text::is_ascii) || !has_latin(word)) {
    out += word;
    return;
  }
  while (!word.empty()) {
    const std::string_view part = take_part(word);
    if (has_latin(part) || could_pass_for_latin(part)) {
      append_as_latin(part, out);
    } else {
      out += part;
    }
  }
}

}  // namespace

void replace_look_alikes(std::string& text) {
  static thread_local std::string out;
  out.clear();
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t size = std::min(rest.find(' '), rest.size() - 1) + 1;
    append_word(rest.substr(0, size), out);
    rest.remove_prefix(size);
  }
  text.swap(out);
}

}  // namespace unsaid::r9k::chat
