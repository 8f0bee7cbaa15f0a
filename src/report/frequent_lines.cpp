#include "report/frequent_lines.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

namespace unsaid::report {

struct FrequentLines::Table {
  struct Entry {
    std::uint64_t weight = 0;
    std::uint64_t lead = 0;  // Of this spelling, in a running majority vote.
    std::string spelling;
  };

  boost::unordered_flat_map<LineKey, Entry> lines;
};

FrequentLines::FrequentLines(std::size_t capacity)
    : capacity_(capacity), table_(std::make_unique<Table>()) {}

FrequentLines::~FrequentLines() = default;

void FrequentLines::note(LineKey key, std::string_view spelling) {
  if (table_->lines.size() >= capacity_) drop_rarer_half();
  spelling = spelling.substr(0, most_text_bytes);
  Table::Entry& entry = table_->lines[key];
  ++entry.weight;
  if (entry.lead == 0) entry.spelling = spelling;
  entry.lead = entry.spelling == spelling ? entry.lead + 1 : entry.lead - 1;
}

std::vector<LineKey> FrequentLines::keys() const {
  std::vector<LineKey> keys;
  keys.reserve(table_->lines.size());
  for (const auto& [key, entry] : table_->lines) keys.push_back(key);
  return keys;
}

const std::string& FrequentLines::spelling(LineKey key) const {
  return table_->lines.at(key).spelling;
}

void FrequentLines::drop_rarer_half() {
  std::vector<std::uint64_t> weights;
  weights.reserve(table_->lines.size());
  for (const auto& [key, entry] : table_->lines) weights.push_back(entry.weight);
  const auto middle = weights.begin() + std::ssize(weights) / 2;
  std::ranges::nth_element(weights, middle);

  erase_if(table_->lines, [&](const auto& line) { return line.second.weight <= *middle; });
  for (auto& [key, entry] : table_->lines) entry.weight -= *middle;
}

}  // namespace unsaid::report
