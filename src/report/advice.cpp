#include "report/advice.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "report/ranking.h"
#include "text/spelling.h"
#include "text/utf8.h"

namespace unsaid::report {
namespace {

bool is_called_bot(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789_`]") + 1);
  return text::lower_ascii(stem).ends_with("bot");
}

/// How one person repeats.
struct Habits {
  std::uint64_t repeats = 0;
  std::uint64_t flooded = 0;
  std::uint64_t stock_answers = 0;  ///< Long repeats that follow a command.

  /// Repeating alone is no sign: so do spammers, and people whose question goes unanswered.
  bool suggest_a_bot(const Person& person) const {
    constexpr std::size_t longest_name = 100;
    if (person.name.empty() || person.name.size() > longest_name) return false;
    const auto habitual = [&](std::uint64_t count) {
      return count >= 10 && 4 * count >= person.messages;
    };
    if (!habitual(repeats) || 2 * flooded > repeats) return false;
    return habitual(stock_answers) || is_called_bot(person.name);
  }
};

void count_people(const Transcript& transcript, std::vector<RepeatedLine>& lines) {
  boost::unordered_flat_map<LineKey, RepeatedLine*> by_key;
  for (RepeatedLine& line : lines) by_key[line.key] = &line;
  boost::unordered_flat_set<std::pair<LineKey, std::uint32_t>> seen;
  for (const Record& record : transcript.records()) {
    const auto found = by_key.find(record.line);
    if (found == by_key.end() || transcript.people()[record.person].name.empty()) continue;
    if (seen.emplace(record.line, record.person).second) ++found->second->people;
  }
}

}  // namespace

std::vector<RepeatedLine> most_repeated(const Transcript& transcript,
                                        const std::vector<bool>& flooded, std::size_t most) {
  std::vector<RepeatedLine> lines;
  boost::unordered_flat_map<LineKey, std::size_t> places;
  for (const LineKey key : transcript.repeated().keys()) {
    places[key] = lines.size();
    lines.push_back({key, transcript.repeated().spelling(key)});
  }
  for (std::size_t i = 0; const Record& record : transcript.records()) {
    const bool in_flood = flooded[i++];
    const auto place = record.repeat ? places.find(record.line) : places.end();
    if (place == places.end()) continue;
    RepeatedLine& line = lines[place->second];
    line.length = record.length;
    ++line.repeats;
    if (in_flood) ++line.flooded;
  }

  // Keys differ from run to run, so ties go by the text.
  std::ranges::sort(lines, [](const RepeatedLine& a, const RepeatedLine& b) {
    return std::tie(b.repeats, a.text) < std::tie(a.repeats, b.text);
  });
  lines.resize(std::min(lines.size(), most));
  count_people(transcript, lines);
  return lines;
}

std::vector<std::uint32_t> likely_bots(const Transcript& transcript,
                                       const std::vector<bool>& flooded) {
  constexpr std::size_t most_bots = 20;
  const std::vector<Person>& people = transcript.people();
  std::vector<Habits> habits(people.size());
  std::vector<bool> after_command(transcript.channels().size());
  for (std::size_t i = 0; const Record& record : transcript.records()) {
    const bool in_flood = flooded[i++];
    const std::uint32_t channel = people[record.person].channel;
    if (record.repeat) {
      Habits& own = habits[record.person];
      ++own.repeats;
      if (in_flood) ++own.flooded;
      if (after_command[channel] && record.length >= long_line) ++own.stock_answers;
    }
    after_command[channel] = record.command;
  }
  return highest(most_bots, people.size(), [&](std::uint32_t i) {
    return habits[i].suggest_a_bot(people[i]) ? habits[i].repeats : 0;
  });
}

std::uint32_t fitting_min_length(const Transcript& transcript) {
  std::array<std::int64_t, 20> surplus{};
  for (const Record& record : transcript.records()) {
    if (!record.has_text || record.length >= surplus.size()) continue;
    surplus[record.length] += record.repeat ? 1 : -1;
  }
  std::uint32_t best = 0;
  std::int64_t best_sum = 0;
  std::int64_t sum = 0;
  for (std::uint32_t length = 0; length < surplus.size(); ++length) {
    sum += surplus[length];
    if (sum <= best_sum) continue;
    best_sum = sum;
    best = length + 1;
  }
  return best;
}

std::vector<std::string> everyday_phrases(const Transcript& transcript,
                                          std::span<const RepeatedLine> lines,
                                          std::uint32_t min_length) {
  constexpr std::size_t most_phrases = 10;
  constexpr std::uint32_t longest_phrase = 30;
  std::vector<std::string> phrases;
  std::set<LineKey> keys;  // One phrase can allow several lines.
  for (const RepeatedLine& line : lines) {
    const bool popular = line.repeats >= 3 && (line.people >= 3 || line.people == 0);
    const bool fits = line.length >= std::max(min_length, 1U) && line.length <= longest_phrase;
    if (!popular || !fits || line.is_flood() || !text::is_valid_utf8(line.text)) continue;
    // Text that was cut short, say, would not allow the line that it came from.
    const LineKey key = transcript.phrase_of(line.key);
    if (transcript.keys_of({&line.text, 1}).front() != key || !keys.insert(key).second) continue;
    phrases.push_back(line.text);
    if (phrases.size() == most_phrases) break;
  }
  return phrases;
}

}  // namespace unsaid::report
