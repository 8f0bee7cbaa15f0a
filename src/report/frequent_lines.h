#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace unsaid::report {

/// Half a fingerprint, which is plenty to tell the lines of one report apart.
using LineKey = std::uint64_t;

/// Keeps the text of the lines that are noted most often, in bounded memory (Misra and Gries's
/// summary). A line is sure to be kept if it makes up more than 2 in `capacity` of all notes.
class FrequentLines {
 public:
  static constexpr std::size_t most_text_bytes = 600;

  explicit FrequentLines(std::size_t capacity = 100'000);
  ~FrequentLines();

  void note(LineKey key, std::string_view spelling);

  /// In no order.
  std::vector<LineKey> keys() const;

  /// One way to write a line of `keys`, cut to `most_text_bytes`: the usual way, if most agree.
  const std::string& spelling(LineKey key) const;

 private:
  struct Table;

  void drop_rarer_half();

  std::size_t capacity_;
  std::unique_ptr<Table> table_;
};

}  // namespace unsaid::report
