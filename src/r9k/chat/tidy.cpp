#include "r9k/chat/tidy.h"

#include "r9k/chat/characters.h"
#include "r9k/chat/words.h"
#include "r9k/scan.h"
#include "text/lines.h"
#include "text/utf8.h"

namespace unsaid::r9k::chat {
namespace {

std::string_view without_trailing_punctuation(std::string_view word) {
  while (!word.empty()) {
    std::size_t last = word.size() - 1;
    while (text::is_continuation(word[last])) --last;
    std::string_view character = word.substr(last);
    if (!traits_of(text::take_valid(character)).punctuation) break;
    word = word.substr(0, last);
  }
  return word;
}

/// What stays of a word, as a view into it.
std::string_view core_of(std::string_view word) {
  if (word == "..") return word;
  word = without_trailing_punctuation(word);

  std::string_view core = word;
  for (std::string_view rest = word;
       !rest.empty() && traits_of(text::take_valid(rest)).punctuation;) {
    core = rest;
  }
  // These tell "-1" from "1", ".bashrc" from "bashrc" and "../a" from "./a".
  const std::string_view leading = word.substr(0, word.size() - core.size());
  if (leading.ends_with("..") && core.starts_with('/')) return word.substr(leading.size() - 2);
  if (leading.ends_with('.') || leading.ends_with('-')) return word.substr(leading.size() - 1);
  return core;
}

void cut_word(const text::Buffer<char>& text, Span word, Spans& cuts) {
  const auto place_of = [&text](const char* byte) {
    return static_cast<std::uint32_t>(byte - text.data());
  };
  std::string_view rest = core_of({&text[word.begin], word.size()});
  if (place_of(rest.data()) > word.begin) cuts.push_back({word.begin, place_of(rest.data())});

  char32_t previous = 0;
  std::size_t copies = 0;
  while (!rest.empty()) {
    const std::uint32_t begin = place_of(rest.data());
    const char32_t character = text::take_valid(rest);
    copies = character == previous ? copies + 1 : 1;
    previous = character;
    if (copies < 3 || !traits_of(character).letter || traits_of(character).numeral) continue;
    if (copies == 3) cuts.push_back({begin, begin});
    cuts[cuts.size() - 1].end = place_of(rest.data());
  }
  if (place_of(rest.data()) < word.end) cuts.push_back({place_of(rest.data()), word.end});
}

/// The usual case, as in "hello,": all that is untidy about a word is one ASCII sign at its end.
bool is_lone_closing_sign(const text::Buffer<char>& text, std::uint32_t first_place) {
  return first_place > 0 && text::is_ascii(text[first_place]) && is_blank(text[first_place + 1]) &&
         text[first_place - 1] >= 'a' && text[first_place - 1] <= 'z';
}

/// A message of nothing but punctuation keeps it, with each run cut to one.
void shorten_runs(std::string_view message, std::string& out) {
  out.clear();
  char32_t previous = 0;
  for (std::string_view rest = text::trim(message); !rest.empty();) {
    const char32_t character = text::take_valid(rest);
    if (character != previous) text::append_character(out, character);
    previous = character;
  }
}

}  // namespace

void Tidier::tidy(const Messages& in, Messages& out) {
  const Scanner& scan = scanner();
  scan.find_untidy(in.text, places_);
  cuts_.clear();
  Span word{};
  for (const std::uint32_t place : places_) {
    if (place < word.end) continue;
    if (is_lone_closing_sign(in.text, place)) {
      if (traits_of(static_cast<char32_t>(in.text[place])).punctuation)
        cuts_.push_back({place, place + 1});
      continue;
    }
    word = word_around(in.text, {place, place});
    cut_word(in.text, word, cuts_);
  }
  scan.squeeze(in, cuts_, out);

  for (std::size_t i = 0; i < out.size(); ++i) {
    if (out.spans[i].size() > 0) continue;
    shorten_runs(in[i], scratch_);
    out.spans[i] = out.store(scratch_);
  }
}

}  // namespace unsaid::r9k::chat
