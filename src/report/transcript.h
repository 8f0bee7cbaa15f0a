#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "r9k/fingerprinter.h"
#include "report/frequent_lines.h"
#include "text/time.h"
#include "unsaid/r9k.h"

namespace unsaid::replay {
struct Piece;
}

namespace unsaid::report {

/// What it takes to judge a message again under another policy.
struct Record {
  /// Longer lines count as this long. No setting can tell them apart.
  static constexpr std::uint32_t most_length = (1U << 24) - 1;

  Time time;
  LineKey as_said;
  LineKey line;  ///< Without its nicknames.
  std::uint32_t person;
  std::uint32_t length : 24;
  bool repeat : 1;
  bool allowed_prefix : 1;
  bool command : 1;
  bool names_crowd : 1;
  bool timed : 1;
  bool dated : 1;
  bool has_text : 1;
  bool countable : 1;  ///< See replay::Message::is_countable.
};
static_assert(sizeof(Record) == 32);

/// One nickname in one channel.
struct Person {
  std::string name;  ///< Empty for the messages that have no author.
  std::uint32_t channel;
  std::uint64_t messages = 0;
};

/// How many messages tell us each thing.
struct Coverage {
  std::uint64_t messages = 0;
  std::uint64_t signed_and_timed = 0;  ///< Only these can make a flood or earn a mute.
  std::uint64_t steps_back = 0;        ///< Messages over an hour older than their channel's last.
};

/// A log that has been read once, in a form that can be judged many times.
class Transcript {
 public:
  /// The rules and the secret are those of the replay that will fill it.
  Transcript(Rules rules, const Secret& secret);
  ~Transcript();

  /// Takes the next judged piece.
  void add(const replay::Piece& piece);

  const std::deque<Record>& records() const { return records_; }
  const std::vector<Person>& people() const { return people_; }
  const std::vector<std::string>& channels() const { return channels_; }
  const Coverage& coverage() const { return coverage_; }
  const FrequentLines& repeated() const { return repeated_; }

  /// For each phrase, the `phrase_of` the messages that allowing it would let through.
  std::vector<LineKey> keys_of(std::span<const std::string> phrases) const;

  /// The key by which a `Record::line` is compared with allowed phrases.
  LineKey phrase_of(LineKey line) const;

 private:
  struct Index;

  std::uint32_t find_person(const std::string& channel, std::string_view name);
  void cover(const Record& record, bool signed_and_timed);

  Rules rules_;
  r9k::Fingerprinter fingerprinter_;
  std::deque<Record> records_;  // Unlike a vector, it never needs room for two copies.
  std::vector<Person> people_;
  std::vector<std::string> channels_;
  std::vector<Time> last_times_;  // One for each channel.
  Coverage coverage_;
  FrequentLines repeated_;
  std::unique_ptr<Index> index_;
};

}  // namespace unsaid::report
