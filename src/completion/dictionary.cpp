#include "completion/dictionary_state.h"

namespace unsaid::completion {

Dictionary::Dictionary(Case matching)
    : state_(std::make_shared<State>(State{std::make_shared<Trie>(matching)})) {}

Dictionary::Dictionary(Dictionary&&) noexcept = default;
Dictionary& Dictionary::operator=(Dictionary&&) noexcept = default;
Dictionary::~Dictionary() = default;

bool Dictionary::insert(std::string_view word, Id id) {
  if (!state_->trie->insert(word, id)) return false;
  ++state_->changes;
  return true;
}

bool Dictionary::erase(std::string_view word) {
  if (!state_->trie->erase(word)) return false;
  ++state_->changes;
  if (state_->trie->is_mostly_erased()) {
    state_->trie = std::make_shared<Trie>(state_->trie->without_erased());
  }
  return true;
}

std::size_t Dictionary::size() const {
  return state_->trie->size();
}

}  // namespace unsaid::completion
