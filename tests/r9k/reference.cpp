#include "r9k/reference.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "r9k/chat/characters.h"
#include "r9k/chat/common_words.h"
#include "r9k/chat/fold.h"
#include "text/utf8.h"

namespace unsaid::test {
namespace {

using r9k::chat::traits_of;

std::vector<std::string> split(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char c : text) {
    if (c == ' ') {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string join(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    if (!word.empty() && !text.empty()) text += ' ';
    text += word;
  }
  return text;
}

std::string strict(std::string_view message, const Names& nicknames) {
  std::string out;
  std::string run;
  for (const char c : std::string(message) + ' ') {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 || std::isalnum(byte) != 0) {
      run += c;
      continue;
    }
    if (!nicknames.contains(run)) out += run;
    run.clear();
    out += c;
  }
  return join(split(out));
}

std::u32string decode(std::string_view text) {
  std::u32string out;
  while (!text.empty()) out += text::take_valid(text);
  return out;
}

std::string encode(std::u32string_view text) {
  std::string out;
  for (const char32_t c : text) text::append_character(out, c);
  return out;
}

std::string without_nicknames(const std::string& bytes, const Names& nicknames) {
  const std::u32string word = decode(bytes);
  const std::size_t link = std::min(word.find(U"://"), word.find(U"www."));
  std::u32string out;
  for (std::size_t begin = 0; begin < word.size();) {
    std::size_t end = begin;
    while (end < word.size() && traits_of(word[end]).in_nickname) ++end;
    const std::string run = encode(word.substr(begin, end - begin));
    const bool at_sign = begin > 0 && word[begin - 1] == '@';
    const bool colon = word[end] == ':' || word[end] == ',';
    if (nicknames.contains(run) && end < link &&
        (at_sign || colon || !r9k::chat::is_common_word(run))) {
      if (at_sign) out.pop_back();
      begin = colon ? end + 1 : end;
    } else {
      end = std::max(end, begin + 1);
      out += word.substr(begin, end - begin);
      begin = end;
    }
  }
  return encode(out);
}

std::string tidy(const std::string& bytes) {
  if (bytes == "..") return bytes;
  std::u32string word = decode(bytes);
  std::u32string leading;
  while (!word.empty() && traits_of(word.back()).punctuation) word.pop_back();
  while (!word.empty() && traits_of(word.front()).punctuation) {
    leading += word.front();
    word.erase(0, 1);
  }
  std::u32string out;
  if (leading.ends_with(U"..") && word.starts_with('/')) out += '.';
  if (leading.ends_with('.') || leading.ends_with('-')) out += leading.back();
  for (const char32_t c : word) {
    const bool stretched = out.ends_with(std::u32string(2, c));
    if (!stretched || !traits_of(c).letter || traits_of(c).numeral) out += c;
  }
  return encode(out);
}

std::string chat(std::string_view message, const Names& nicknames) {
  std::string folded;
  r9k::chat::fold(message, folded);
  std::vector<std::string> words = split(folded);
  for (std::string& word : words) word = without_nicknames(word, nicknames);
  std::u32string punctuated = decode(join(words));
  for (std::string& word : words) word = tidy(word);
  if (!join(words).empty()) return join(words);
  punctuated.erase(std::ranges::unique(punctuated).begin(), punctuated.end());
  return encode(punctuated);
}

}  // namespace

std::string reference_normalise(Rules rules, std::string_view message, const Names& nicknames) {
  return rules == Rules::strict ? strict(message, nicknames) : chat(message, nicknames);
}

Verdict ReferenceJudge::judge(std::string_view message, const Names& nicknames) {
  const std::string as_said = reference_normalise(rules_, message, {});
  const std::string bare = reference_normalise(rules_, message, nicknames);
  const bool known = said_.contains(as_said) || said_.contains(bare);
  said_.insert({as_said, bare});
  return known ? Verdict::block : Verdict::keep;
}

}  // namespace unsaid::test
