#include "replay/edits.h"

#include <bit>
#include <utility>

namespace unsaid::replay {

std::uint64_t Edits::key_of(std::string_view channel, std::string_view author,
                            std::string_view id) const {
  // The rotations keep an author from cancelling an id of the same spelling.
  return hash_(channel) ^ std::rotl(hash_(author), 21) ^ std::rotl(hash_(id), 42);
}

void Edits::prefetch(std::uint64_t message, const Line& line) const {
  if (newest_.empty()) return;
  __builtin_prefetch(&newest_[(message ^ line.as_said.low) % capacity]);
  __builtin_prefetch(&newest_[(message ^ line.without_nicknames.low) % capacity]);
}

std::optional<Verdict> Edits::note(std::uint64_t message, const Line& line, Verdict verdict) {
  if (newest_.empty()) {
    newest_.resize(capacity);
    forms_.reserve(capacity);
    forms_.emplace_back();
  }
  const std::uint64_t as_said = message ^ line.as_said.low;
  const std::uint64_t without_nicknames = message ^ line.without_nicknames.low;

  std::optional<Verdict> earlier;
  if (verdict == Verdict::block) {
    earlier = find(as_said);
    if (!earlier && without_nicknames != as_said) earlier = find(without_nicknames);
  }
  add(as_said, earlier.value_or(verdict));
  if (without_nicknames != as_said) add(without_nicknames, earlier.value_or(verdict));
  return earlier;
}

std::optional<Verdict> Edits::find(std::uint64_t key) const {
  std::uint32_t last_age = 0;
  for (std::uint32_t number = newest_[key % capacity];;) {
    // A chain ends where it stops getting older, or where the ring has been overwritten.
    const std::uint32_t age = count_ - number + 1;
    if (age <= std::exchange(last_age, age) || age > capacity) return std::nullopt;
    const Form& form = forms_[number % capacity];
    if (form.key == key) return form.verdict;
    number = form.previous;
  }
}

void Edits::add(std::uint64_t key, Verdict verdict) {
  ++count_;
  if (forms_.size() < capacity) forms_.emplace_back();
  forms_[count_ % capacity] = {key, std::exchange(newest_[key % capacity], count_), verdict};
}

}  // namespace unsaid::replay
