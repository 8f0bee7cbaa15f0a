#pragma once

#include <algorithm>
#include <map>

#include "unsaid/agreement.h"

namespace unsaid::agreement {

/// The algorithm as it is usually stated: one call for each friend who leads in turn.
class PlainAgreement {
 public:
  explicit PlainAgreement(const Scenario& scenario) : bad_(scenario.bad) {
    Words told;
    for (Id id = 2; id <= scenario.members; ++id) told[id] = scenario.leader_says[id - 2];
    for (const auto& [id, word] : run(bad_.size(), told)) {
      if (!is_bad(id)) taken_.push_back(word);
    }
  }

  const std::vector<Word>& taken() const { return taken_; }
  std::uint64_t messages() const { return messages_; }

 private:
  using Words = std::map<Id, Word>;

  bool is_bad(Id id) const { return std::ranges::count(bad_, id) > 0; }

  Words run(std::size_t m, Words told) {  // NOLINT(misc-no-recursion)
    messages_ += told.size();
    if (m == 0) return told;
    std::map<Id, std::size_t> hats;
    for (const auto& [sender, word] : told) {
      if (word == Word::hat) ++hats[sender];
      Words passed_on;
      for (const auto& listener : told) {
        if (listener.first != sender) passed_on[listener.first] = is_bad(sender) ? Word::cat : word;
      }
      for (const auto& [listener, taken] : run(m - 1, passed_on)) {
        if (taken == Word::hat) ++hats[listener];
      }
    }
    for (auto& [id, word] : told) word = 2 * hats[id] > told.size() ? Word::hat : Word::cat;
    return told;
  }

  std::vector<Id> bad_;
  std::vector<Word> taken_;
  std::uint64_t messages_ = 0;
};

}  // namespace unsaid::agreement
