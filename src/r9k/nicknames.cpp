#include "r9k/nicknames.h"

#include "r9k/chat/common_words.h"
#include "r9k/chat/fold.h"

namespace unsaid::r9k {

std::string_view Nicknames::canonical(std::string_view name, std::string& storage) const {
  if (rules_ == Rules::strict) return name;
  chat::fold(name, storage);
  return storage;
}

void Nicknames::add(std::string_view name) {
  std::string storage;
  names_->add(canonical(name, storage));
}

void Nicknames::remove(std::string_view name) {
  std::string storage;
  names_->remove(canonical(name, storage));
}

void Nicknames::add_common_word(std::string_view word) {
  std::string storage;
  extra_common_words_.add(canonical(word, storage));
}

bool Nicknames::is_common_word(std::string_view canonical_name) const {
  return chat::is_common_word(canonical_name) || extra_common_words_.contains(canonical_name);
}

}  // namespace unsaid::r9k
