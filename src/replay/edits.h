#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "r9k/keyed_hash.h"
#include "unsaid/history.h"

namespace unsaid::replay {

/// The texts that recent messages have had, so that an edit is not taken for a repeat of itself.
class Edits {
 public:
  /// A text is known for at least this many more calls of `note`.
  static constexpr std::size_t reach = 100'000;

  /// A key for all the versions of one message.
  std::uint64_t key_of(std::string_view channel, std::string_view author,
                       std::string_view id) const;

  /// Asks for the memory that `note` will need.
  void prefetch(std::uint64_t message, const Line& line) const;

  /// Notes a version of a message, and the history's verdict on it. If an earlier version had the
  /// same text, with or without nicknames, returns the verdict on that one.
  std::optional<Verdict> note(std::uint64_t message, const Line& line, Verdict verdict);

 private:
  // Every message is added and few are looked up, so the table is a ring with hash chains, where
  // adding is cheap. Forms are numbered as they come, and a line has up to two.
  static constexpr std::uint32_t capacity = 1U << 18;
  static_assert(capacity >= 2 * (reach + 1));

  struct Form {
    std::uint64_t key;
    std::uint32_t previous;  ///< The number of the form before it in its chain.
    Verdict verdict;
  };

  std::optional<Verdict> find(std::uint64_t key) const;
  void add(std::uint64_t key, Verdict verdict);

  r9k::KeyedHash hash_;
  std::vector<Form> forms_;
  std::vector<std::uint32_t> newest_;  // For each chain, the number of its newest form.
  std::uint32_t count_ = 0;
};

}  // namespace unsaid::replay
