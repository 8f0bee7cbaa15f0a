#include "report/transcript.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "r9k/keyed_hash.h"
#include "replay/piece.h"

namespace unsaid::report {

struct Transcript::Index {
  using Numbers =
      boost::unordered_flat_map<std::string, std::uint32_t, r9k::KeyedHash, std::equal_to<>>;

  Numbers channels;
  std::vector<Numbers> people;  // One for each channel.

  // The phrase key of each line for which that is not its own key.
  boost::unordered_flat_map<LineKey, LineKey> phrases;
};

Transcript::Transcript(Rules rules, const Secret& secret)
    : rules_(rules), fingerprinter_(secret), index_(std::make_unique<Index>()) {}

Transcript::~Transcript() = default;

void Transcript::add(const replay::Piece& piece) {
  for (std::size_t i = 0; i < piece.messages.size(); ++i) {
    const replay::Message& message = piece.messages[i];
    const moderation::Wording wording = message.channel->screen.wording(piece.batch, i);
    const Record record{
        .time = message.time,
        .as_said = piece.fingerprints[i].as_said.low,
        .line = piece.fingerprints[i].without_nicknames.low,
        .person = find_person(message.channel->name, piece.entries[message.line].nick),
        .length = std::min(wording.length, Record::most_length) & Record::most_length,
        .repeat = piece.repeats[i] == Verdict::block,
        .allowed_prefix = wording.allowed_prefix,
        .command = wording.command,
        .names_crowd = wording.names_crowd,
        .timed = message.timed,
        .dated = message.timed && message.dated,
        .has_text = message.has_text,
        .countable = message.is_countable()};
    records_.push_back(record);
    cover(record, message.signed_and_timed);
    if (const std::string key = piece.batch.phrase_key(i); key != piece.batch.normalised(i)) {
      index_->phrases.try_emplace(record.line, fingerprinter_(key).low);
    }
    if (record.repeat) repeated_.note(record.line, piece.batch.punctuated(i));
  }
}

std::uint32_t Transcript::find_person(const std::string& channel, std::string_view name) {
  const auto [place, is_new] =
      index_->channels.try_emplace(channel, static_cast<std::uint32_t>(channels_.size()));
  if (is_new) {
    channels_.push_back(channel);
    last_times_.push_back(Time::min());
    index_->people.emplace_back();
  }

  Index::Numbers& numbers = index_->people[place->second];
  if (const auto known = numbers.find(name); known != numbers.end()) return known->second;
  const auto number = static_cast<std::uint32_t>(people_.size());
  people_.push_back({std::string(name), place->second});
  numbers.emplace(name, number);
  return number;
}

void Transcript::cover(const Record& record, bool signed_and_timed) {
  Person& person = people_[record.person];
  ++person.messages;
  ++coverage_.messages;
  if (!record.timed) return;

  if (signed_and_timed) ++coverage_.signed_and_timed;
  Time& last = last_times_[person.channel];
  if (record.time + std::chrono::hours(1) < last) ++coverage_.steps_back;
  last = record.time;
}

std::vector<LineKey> Transcript::keys_of(std::span<const std::string> phrases) const {
  std::vector<LineKey> keys;
  if (phrases.empty()) return keys;
  r9k::Batch batch(rules_);
  r9k::Messages& messages = batch.start();
  for (const std::string& phrase : phrases) messages.add(phrase);
  batch.run(r9k::Nicknames(rules_), fingerprinter_);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    keys.push_back(fingerprinter_(batch.phrase_key(i)).low);
  }
  return keys;
}

LineKey Transcript::phrase_of(LineKey line) const {
  const auto found = index_->phrases.find(line);
  return found == index_->phrases.end() ? line : found->second;
}

}  // namespace unsaid::report
