#include "report/rehearsal.h"

#include <algorithm>

#include "moderation/screen.h"
#include "moderation/standing.h"
#include "replay/channel.h"

namespace unsaid::report {
namespace {

/// One channel's moderator.
class Moderator {
 public:
  Moderator(const Transcript& transcript, Rules rules, moderation::Policy policy)
      : transcript_(transcript),
        screen_(rules, std::move(policy)),
        allowed_(transcript.keys_of(screen_.policy().allowed_phrases)) {
    std::ranges::sort(allowed_);
  }

  const moderation::Screen& screen() const { return screen_; }

  bool blocks(const Record& record, std::string_view author, bool exempt) {
    const Verdict history = record.repeat ? Verdict::block : Verdict::keep;
    if (!screen_.must_assess(history)) return false;
    const Line line{{record.as_said, record.as_said}, {record.line, record.line}, record.time};
    const moderation::Wording wording{
        .length = record.length,
        .allowed_phrase = !allowed_.empty() &&
                          std::ranges::binary_search(allowed_, transcript_.phrase_of(record.line)),
        .allowed_prefix = record.allowed_prefix,
        .command = record.command,
        .names_crowd = record.names_crowd};
    const moderation::Utterance utterance{author, exempt, line, history, record.countable};
    return verdict_of(screen_.assess(utterance, wording)) == Verdict::block;
  }

 private:
  const Transcript& transcript_;
  moderation::Screen screen_;
  std::vector<LineKey> allowed_;
};

void serve(moderation::Sanction sanction, Fate& fate) {
  if (sanction.kind != moderation::Sanction::Kind::mute) return;
  ++fate.mutes;
  fate.longest_mute = std::max(fate.longest_mute, sanction.duration);
  fate.time_muted += sanction.duration;
}

}  // namespace

Rehearsal rehearse(const Transcript& transcript, const config::Settings& settings) {
  std::deque<Moderator> moderators;
  for (const std::string& channel : transcript.channels()) {
    moderators.emplace_back(transcript, settings.rules, settings.policy_for(channel));
  }
  const std::vector<Person>& people = transcript.people();
  std::vector<bool> exempt;
  exempt.reserve(people.size());
  for (const Person& person : people) {
    exempt.push_back(replay::is_exempt_author(moderators[person.channel].screen(), person.name));
  }

  Rehearsal result;
  result.blocked.reserve(transcript.records().size());
  result.fates.resize(people.size());
  std::vector<moderation::Standing> standings(people.size());
  for (const Record& record : transcript.records()) {
    const Person& person = people[record.person];
    Moderator& moderator = moderators[person.channel];
    const bool blocked = moderator.blocks(record, person.name, exempt[record.person]);
    result.blocked.push_back(blocked);
    result.toll.blocked.count(blocked);
    if (!blocked) continue;

    Fate& fate = result.fates[record.person];
    ++fate.blocked;
    if (!record.countable) continue;
    serve(strike(moderator.screen().policy(), standings[record.person], record.time), fate);
  }

  for (std::size_t i = 0; i < people.size(); ++i) {
    if (!people[i].name.empty()) result.toll.muted.count(result.fates[i].mutes > 0);
  }
  return result;
}

}  // namespace unsaid::report
