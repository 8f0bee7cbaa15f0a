#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "text/utf8.h"
#include "unsaid/completion.h"

namespace unsaid::test {

inline std::string utf8(std::u32string_view characters) {
  std::string out;
  for (const char32_t character : characters) text::append_character(out, character);
  return out;
}

/// A dictionary and its line, as plainly as they can be written.
class PlainCompletion {
 public:
  /// The characters whose case it knows. The Kelvin sign is three bytes long, and folds to k.
  static constexpr std::u32string_view alphabet = U"akzAK\u212A[~жЖ猫";

  explicit PlainCompletion(completion::Case matching) : matching_(matching) {}

  bool insert(const std::u32string& word, completion::Id id) {
    return words_.insert({key(word), {word, id}}).second;
  }
  bool erase(const std::u32string& word) { return words_.erase(key(word)) > 0; }
  std::size_t size() const { return words_.size(); }

  void type(char32_t character) { line_ += character; }
  void backspace() {
    if (!line_.empty()) line_.pop_back();
  }

  void tab() {
    const std::vector<std::u32string> words = matches();
    if (words.empty()) return;
    const std::u32string first = key(words.front());
    const auto shared = std::ranges::mismatch(first, key(words.back())).in1 - first.begin();
    line_ += words.front().substr(0, static_cast<std::size_t>(shared)).substr(line_.size());
  }

  std::optional<completion::Id> enter() {
    const auto found = words_.find(key(line_));
    line_.clear();
    return found == words_.end() ? std::nullopt : std::optional(found->second.id);
  }

  std::string text() const { return utf8(line_); }

  std::vector<std::string> candidates() const {
    std::vector<std::string> words;
    for (const std::u32string& word : matches()) words.push_back(utf8(word));
    return words;
  }

 private:
  struct Entry {
    std::u32string spelling;
    completion::Id id;
  };

  std::u32string key(std::u32string word) const {
    if (matching_ == completion::Case::exact) return word;
    std::ranges::replace(word, U'A', U'a');
    std::ranges::replace(word, U'K', U'k');
    std::ranges::replace(word, U'\u212A', U'k');
    std::ranges::replace(word, U'Ж', U'ж');
    return word;
  }

  std::vector<std::u32string> matches() const {
    std::vector<std::u32string> found;
    const std::u32string prefix = key(line_);
    for (auto at = words_.lower_bound(prefix); at != words_.end() && at->first.starts_with(prefix);
         ++at) {
      found.push_back(at->second.spelling);
    }
    return found;
  }

  completion::Case matching_;
  std::map<std::u32string, Entry> words_;
  std::u32string line_;
};

}  // namespace unsaid::test
