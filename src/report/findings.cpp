#include "report/findings.h"

#include <algorithm>

#include "report/ranking.h"
#include "text/windows_1252.h"

namespace unsaid::report {
namespace {

using moderation::Preset;

constexpr std::size_t long_rows = 5;
constexpr std::size_t phrase_candidates = 500;

template <class Bands, class Value>
std::size_t band_of(const Bands& starts, Value value) {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts, value) - starts.begin()) - 1;
}

config::Settings with_preset(config::Settings settings, Preset preset) {
  settings.force_preset(preset);
  return settings;
}

class Study {
 public:
  Study(const Transcript& transcript, const config::Settings& settings)
      : transcript_(transcript),
        settings_(settings),
        actual_(rehearse(transcript, settings)),
        findings_{.rules = settings.rules,
                  .preset = settings.preset_for(settings.channel.value_or("")),
                  .coverage = transcript.coverage(),
                  .toll = actual_.toll} {
    // A flood is what plain gentle blocks, whatever the operator has set.
    const std::vector<bool> flooded =
        findings_.knows_mutes() ? rehearse(transcript, with_preset({}, Preset::gentle)).blocked
                                : std::vector<bool>(actual_.blocked.size());
    lines_ = most_repeated(transcript, flooded, phrase_candidates);
    bots_ = likely_bots(transcript, flooded);
  }

  Findings run(const config::Settings& written) && {
    tally_messages();
    tally_people();
    tally_channels();
    try_changes();
    suggest(written);
    return std::move(findings_);
  }

 private:
  void tally_messages() {
    for (std::size_t i = 0; const Record& record : transcript_.records()) {
      const std::size_t band = band_of(length_bands, std::uint32_t{record.length});
      findings_.blocked_by_length[band].count(actual_.blocked[i++]);
      if (record.repeat) ++findings_.repeats;
    }
    findings_.timeline = make_timeline(transcript_.records(), actual_.blocked);
    for (const RepeatedLine& line : lines_) {
      const std::size_t room = table_rows + (line.length >= long_line ? long_rows : 0);
      if (findings_.lines.size() < room) findings_.lines.push_back(line);
    }
  }

  void tally_people() {
    for (const Fate& fate : actual_.fates) {
      if (fate.mutes > 0)
        ++findings_.people_by_longest_mute[band_of(mute_bands, fate.longest_mute)];
    }
    const std::vector<Person>& people = transcript_.people();
    const auto blocked = [&](std::uint32_t i) {
      return people[i].name.empty() ? 0 : actual_.fates[i].blocked;
    };
    for (const std::uint32_t i : highest(table_rows, people.size(), blocked)) {
      findings_.offenders.push_back({.name = people[i].name,
                                     .channel = transcript_.channels()[people[i].channel],
                                     .messages = people[i].messages,
                                     .fate = actual_.fates[i],
                                     .likely_bot = std::ranges::find(bots_, i) != bots_.end()});
    }
  }

  void tally_channels() {
    const std::vector<std::string>& names = transcript_.channels();
    std::vector<Toll> tolls(names.size());
    for (std::size_t i = 0; const Person& person : transcript_.people()) {
      const Fate& fate = actual_.fates[i++];
      Toll& toll = tolls[person.channel];
      toll.blocked.part += fate.blocked;
      toll.blocked.whole += person.messages;
      if (!person.name.empty()) toll.muted.count(fate.mutes > 0);
    }
    const auto messages = [&](std::uint32_t i) { return tolls[i].blocked.whole; };
    for (const std::uint32_t i : highest(table_rows, names.size(), messages)) {
      findings_.channels.push_back({names[i], settings_.preset_for(names[i]), tolls[i]});
    }
    findings_.channel_count = names.size();
    if (!names.empty()) findings_.preset = findings_.channels.front().preset;
    findings_.mixed_presets = std::ranges::any_of(names, [&](const std::string& name) {
      return settings_.preset_for(name) != findings_.preset;
    });
  }

  void try_changes() {
    const Preset other = findings_.preset == Preset::r9k ? Preset::gentle : Preset::r9k;
    if (other == Preset::r9k || findings_.knows_mutes()) {
      findings_.other_preset = {{.preset = other},
                                rehearse(transcript_, with_preset(settings_, other)).toll};
    }
    const auto attempt = [&](const Proposal& proposal) {
      findings_.trials.push_back(
          {proposal, rehearse(transcript_, proposal.applied_to(settings_)).toll});
    };
    for (const std::uint32_t length : {5U, 10U, 20U}) {
      if (length > settings_.policy_for("").min_length) attempt({.min_length = length});
    }
    const std::vector<std::string> phrases = everyday_phrases(transcript_, lines_, 0);
    if (!phrases.empty()) attempt({.allowed_phrases = phrases});
    if (!bots_.empty()) attempt({.exempt = bot_names()});
  }

  void suggest(const config::Settings& written) {
    const auto offer = [&](Preset preset, Proposal proposal) {
      proposal.preset = preset;
      proposal.exempt = bot_names();
      findings_.suggestions.push_back({preset, proposal.as_toml(written),
                                       rehearse(transcript_, proposal.applied_to(written)).toll});
    };
    if (findings_.knows_mutes()) offer(Preset::gentle, {});
    const std::uint32_t length = fitting_min_length(transcript_);
    offer(Preset::r9k,
          {.min_length = length, .allowed_phrases = everyday_phrases(transcript_, lines_, length)});
  }

  /// Each name once, though a bot may be in several channels.
  std::vector<std::string> bot_names() const {
    std::vector<std::string> names;
    for (const std::uint32_t bot : bots_) {
      const std::string name = text::to_utf8(transcript_.people()[bot].name);
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
    return names;
  }

  const Transcript& transcript_;
  const config::Settings& settings_;
  Rehearsal actual_;
  Findings findings_;
  std::vector<RepeatedLine> lines_;
  std::vector<std::uint32_t> bots_;
};

}  // namespace

Findings study(const Transcript& transcript, const config::Settings& settings,
               const config::Settings& written) {
  return Study(transcript, settings).run(written);
}

}  // namespace unsaid::report
