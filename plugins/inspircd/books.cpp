#include "plugin/books.h"

#include <algorithm>
#include <utility>

namespace unsaid::plugin {

Books::Books(std::string address, Rules rules)
    : address_(std::move(address)), store_(store::open_store(address_, rules)) {
  store_->set_patience(Seconds(1));
}

void Books::carry_out(std::span<Errand> errands) {
  std::vector<std::pair<Consult*, Finding>> answers;
  store_->transact([&] {
    if (errands.empty()) store_->standing("", "");
    std::size_t done = 0;
    for (std::size_t i = 0; i < errands.size(); ++i) {
      Errand& errand = errands[i];
      if (auto* const question = std::get_if<Consult>(&errand.kind)) {
        remember(errands.subspan(done, i - done));
        done = i;
        answers.emplace_back(question, consult(errand, question->person));
      } else if (auto* const strike = std::get_if<Strike>(&errand.kind);
                 strike && !strike->is_stored) {
        store_->update_standing(errand.channel->key, strike->person, [&](auto& standing) {
          strike_at(errand.channel->policy, standing, strike->date);
        });
        strike->is_stored = !is_file_;
      }
    }
    remember(errands.subspan(done));
  });

  for (const auto& [question, finding] : answers) question->finding.set_value(finding);
  for (Errand& errand : errands) {
    if (auto* const copy = std::get_if<Copy>(&errand.kind)) {
      copies_.push_back({errand.channel->key, std::move(*copy)});
      held_.release();
    }
  }
}

store::ChannelHistory& Books::history(const std::shared_ptr<const Terms>& channel) {
  View& view = views_[channel->key];
  if (view.terms.lock() != channel) {
    view = {channel, store_->history(channel->key, channel->policy.remember)};
  }
  return *view.history;
}

void Books::remember(std::span<const Errand> errands) {
  std::map<std::shared_ptr<const Terms>, std::vector<store::Sighting>> channels;
  for (const auto& [channel, line, kind, in_bulk] : errands) {
    if (!std::holds_alternative<Remember>(kind)) continue;
    if (in_bulk && is_file_ && held_.hold(channel->key, line)) continue;
    std::vector<store::Sighting>& sightings = channels[channel];
    sightings.push_back({line.as_said, line.time});
    if (line.without_nicknames != line.as_said) {
      sightings.push_back({line.without_nicknames, line.time});
    }
  }
  for (auto& [channel, sightings] : channels) {
    std::ranges::sort(sightings, {}, &store::Sighting::fingerprint);
    history(channel).add(sightings);
  }
}

Finding Books::consult(const Errand& errand, const std::string& person) {
  Finding finding{store_->standing(errand.channel->key, person)};
  // Nobody hears a muted person, so what they try to say is still unsaid.
  if (finding.standing.is_muted(errand.line.time)) return finding;
  const std::string& key = errand.channel->key;
  store::ChannelHistory& lines = history(errand.channel);
  if (const auto held = held_.find(key, errand.line); !held.empty()) lines.add(held);
  if (errand.in_bulk && is_file_ && held_.hold(key, errand.line)) {
    finding.history = lines.peek(errand.line);
  } else {
    lines.record({&errand.line, 1}, {&finding.history, 1});
  }
  return finding;
}

void Books::tidy(Time now) {
  std::erase_if(views_, [](const auto& entry) { return entry.second.terms.expired(); });
  const auto next =
      std::find_if(views_.upper_bound(last_swept_), views_.end(), [](const auto& entry) {
        const std::shared_ptr<const Terms> terms = entry.second.terms.lock();
        return terms && terms->policy.remember;
      });
  last_swept_ = next == views_.end() ? "" : next->first;
  if (next != views_.end()) next->second.history->sweep(now);
}

void Books::copy_some() {
  auto& [channel, copy, reader] = copies_.front();
  std::unique_ptr<Snapshot> snapshot;
  try {
    if (is_file_) {
      if (!reader) reader = std::make_unique<SnapshotReader>(address_, channel);
      if (reader->step()) return;
      snapshot = reader->take();
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // Without a copy each line goes to the store, which brings any real trouble to light.
  }
  copy.snapshot.set_value(std::move(snapshot));
  copies_.pop_front();
}

}  // namespace unsaid::plugin
