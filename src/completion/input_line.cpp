#include <stdexcept>

#include "completion/cursor.h"
#include "completion/dictionary_state.h"
#include "text/printable.h"
#include "text/utf8.h"

namespace unsaid::completion {

/// A cursor and the text that led to it: what was typed, and references to what Tab added.
class InputLine::State {
 public:
  explicit State(std::shared_ptr<const Dictionary::State> dictionary)
      : dictionary_(std::move(dictionary)),
        trie_(dictionary_->trie),
        changes_(dictionary_->changes),
        cursor_(*trie_) {}

  /// This line, typed again first if the dictionary has changed.
  State& current() {
    if (changes_ != dictionary_->changes) {
      State fresh(dictionary_);
      fresh.type(text());
      *this = std::move(fresh);
    }
    return *this;
  }

  void type(std::string_view characters) {
    typed_ += characters;
    while (!characters.empty()) cursor_.type(text::take_character(characters).value_or(0));
  }

  void backspace() {
    if (!additions_.empty() && additions_.back().typed_before == typed_.size()) {
      if (--additions_.back().end == additions_.back().begin) additions_.pop_back();
    } else if (!typed_.empty()) {
      while (text::is_continuation(typed_.back())) typed_.pop_back();
      typed_.pop_back();
    }
    cursor_.backspace();
  }

  void tab() {
    const std::size_t before = cursor_.depth();
    cursor_.tab();
    if (cursor_.depth() == before) return;
    const std::size_t spelling = cursor_.node()->spelling;
    additions_.push_back({typed_.size(), spelling + before, spelling + cursor_.depth()});
  }

  std::optional<Id> enter() {
    typed_.clear();
    additions_.clear();
    return cursor_.enter();
  }

  std::string text() const {
    std::string out;
    std::size_t copied = 0;
    for (const Addition& addition : additions_) {
      out.append(typed_, copied, addition.typed_before - copied);
      out += trie_->spell(addition.begin, addition.end);
      copied = addition.typed_before;
    }
    return out.append(typed_, copied);
  }

  std::size_t candidate_count() const { return cursor_.node() ? cursor_.node()->words : 0; }

  std::vector<std::string> candidates(std::size_t most) const {
    std::vector<std::string> words;
    if (!cursor_.node()) return words;
    for (const Node* node : trie_->first_words(*cursor_.node(), most)) {
      words.push_back(trie_->word_at(*node));
    }
    return words;
  }

 private:
  /// A stretch of the trie's spellings that Tab put in after `typed_before` bytes of `typed_`.
  struct Addition {
    std::size_t typed_before;
    std::size_t begin;
    std::size_t end;
  };

  std::shared_ptr<const Dictionary::State> dictionary_;
  std::shared_ptr<const Trie> trie_;
  std::uint64_t changes_;
  Cursor cursor_;
  std::string typed_;
  std::vector<Addition> additions_;
};

InputLine::InputLine(const Dictionary& dictionary)
    : state_(std::make_unique<State>(dictionary.state_)) {}

InputLine::InputLine(InputLine&&) noexcept = default;
InputLine& InputLine::operator=(InputLine&&) noexcept = default;
InputLine::~InputLine() = default;

void InputLine::type(std::string_view characters) {
  if (!text::is_valid_utf8(characters)) {
    throw std::invalid_argument("typed text must be UTF-8: " + text::quote(characters));
  }
  state_->current().type(characters);
}

void InputLine::backspace() {
  state_->current().backspace();
}

void InputLine::tab() {
  state_->current().tab();
}

std::optional<Id> InputLine::enter() {
  return state_->current().enter();
}

std::string InputLine::text() const {
  return state_->text();
}

std::size_t InputLine::candidate_count() const {
  return state_->current().candidate_count();
}

std::vector<std::string> InputLine::candidates(std::size_t most) const {
  return state_->current().candidates(most);
}

}  // namespace unsaid::completion
