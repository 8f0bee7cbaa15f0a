#include "r9k/batch.h"

#include <algorithm>
#include <vector>

#include "r9k/chat/addresses.h"
#include "r9k/chat/fold.h"
#include "r9k/scan.h"

namespace unsaid::r9k {

Messages& Batch::start() {
  raw_.clear();
  cuts_.clear();
  return raw_;
}

void Batch::fold() {
  if (rules_ == Rules::strict) return;
  const Scanner& scan = scanner();
  folded_.clear();
  is_ascii_.resize(size());
  for (std::size_t i = 0; i < size(); ++i) {
    is_ascii_[i] = !chat::is_action(raw_[i]) && scan.fold_ascii(raw_.text, raw_.spans[i], folded_);
    if (is_ascii_[i]) continue;
    chat::fold(raw_[i], scratch_);
    folded_.add(scratch_);
  }
}

void Batch::find_nicknames(std::size_t first, std::size_t last, const Nicknames& nicknames) {
  if (first == last || nicknames.names().empty()) return;
  const Messages& messages = folded();
  const Scanner& scan = scanner();
  const std::size_t first_cut = cuts_.size();

  // The vector scan takes every byte above 0x7F for a letter, which suits only the strict rules.
  const auto needs_decoding = [this](std::size_t i) {
    return rules_ == Rules::chat && !is_ascii_[i];
  };
  while (first < last) {
    if (needs_decoding(first)) {
      chat::find_words(messages.text, messages.spans[first++], cuts_);
      continue;
    }
    const std::uint32_t begin = messages.spans[first].begin;
    while (first < last && !needs_decoding(first)) ++first;
    scan.find_words(messages.text, {begin, messages.spans[first - 1].end}, rules_,
                    nicknames.names().filter(), cuts_);
  }
  nicknames.names().keep_members(messages.text, cuts_, first_cut);
  if (rules_ == Rules::chat) chat::widen_to_addresses(messages.text, nicknames, cuts_, first_cut);
}

std::span<Line> Batch::finish(const Fingerprinter& fingerprinter, Forms forms) {
  scanner().squeeze(folded(), cuts_, stripped_);
  if (rules_ == Rules::chat) tidier_.tidy(stripped_, tidied_);
  normalised_ = rules_ == Rules::chat ? &tidied_ : &stripped_;

  lines_.resize(size());
  fingerprinter(*normalised_, lines_);
  if (forms == Forms::both && !cuts_.empty()) fingerprint_as_said(fingerprinter);
  return lines_;
}

void Batch::fingerprint_as_said(const Fingerprinter& fingerprinter) {
  const Messages& messages = folded();
  naming_.clear();
  naming_indices_.clear();
  std::uint32_t index = 0;
  for (const Span cut : cuts_) {
    if (index > 0 && cut.begin < messages.spans[index - 1].end) continue;
    while (messages.spans[index].end < cut.end) ++index;
    naming_.add(messages[index]);
    naming_indices_.push_back(index++);
  }

  if (rules_ == Rules::chat) {
    tidier_.tidy(naming_, as_said_);
  } else {
    scanner().squeeze(naming_, {}, as_said_);
  }
  for (std::size_t i = 0; i < as_said_.size(); ++i) {
    lines_[naming_indices_[i]].as_said = fingerprinter(as_said_[i]);
  }
}

std::span<Line> Batch::run(const Nicknames& nicknames, const Fingerprinter& fingerprinter,
                           Forms forms) {
  fold();
  find_nicknames(0, size(), nicknames);
  return finish(fingerprinter, forms);
}

bool Batch::names_at_least(std::size_t index, std::size_t count) const {
  const Span message = folded().spans[index];
  std::vector<std::string_view> names;
  for (const Span* cut = std::ranges::lower_bound(cuts_, message.begin, {}, &Span::begin);
       names.size() < count && cut != cuts_.end() && cut->begin < message.end; ++cut) {
    const std::string_view name = chat::name_in_address(folded().at(*cut));
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return names.size() >= count;
}

}  // namespace unsaid::r9k
