#include "plugin/books.h"

#include <algorithm>
#include <utility>

#include "moderation/live_strikes.h"

namespace unsaid::plugin {

Books::Books(std::string address, Rules rules)
    : address_(std::move(address)), store_(store::open_store(address_, rules)) {
  store_->set_patience(Seconds(1));
}

void Books::carry_out(std::span<Errand> errands) {
  store_->transact([&] {
    if (errands.empty()) store_->standing("", "");
    std::size_t remembered = 0;
    for (std::size_t i = 0; i < errands.size(); ++i) {
      if (std::holds_alternative<Consult>(errands[i].kind)) {
        remember(errands.subspan(remembered, i - remembered));
        remembered = i + 1;
        answer(errands[i]);
      } else if (std::holds_alternative<Strike>(errands[i].kind)) {
        strike(errands[i]);
      }
    }
    remember(errands.subspan(remembered));
  });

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

void Books::answer(Errand& errand) {
  auto& question = std::get<Consult>(errand.kind);
  Finding finding{store_->standing(errand.channel->key, question.person)};
  // Nobody hears a muted person, so what they try to say is still unsaid.
  const bool said = !finding.standing.is_muted(errand.line.time);
  if (said) finding.history = record(errand);
  question.finding.set_value(finding);
  errand.kind = Done{};
  if (said) errand.kind = Remember{};
}

Verdict Books::record(const Errand& errand) {
  const std::string& key = errand.channel->key;
  store::ChannelHistory& lines = history(errand.channel);
  if (const auto held = held_.find(key, errand.line); !held.empty()) lines.add(held);
  if (errand.in_bulk && is_file_ && held_.hold(key, errand.line)) return lines.peek(errand.line);
  Verdict verdict{};
  lines.record({&errand.line, 1}, {&verdict, 1});
  return verdict;
}

void Books::strike(Errand& errand) {
  const auto& offence = std::get<Strike>(errand.kind);
  store_->update_standing(errand.channel->key, offence.person, [&](moderation::Standing& standing) {
    strike_live(errand.channel->policy, standing, offence.date);
  });
  // Only a file takes changes back if a later one fails.
  if (!is_file_) errand.kind = Done{};
}

irc::Instant Books::next_write() const {
  // On a slow disk, a copy that gave way to later lines would never end.
  return is_copying() ? irc::never : held_.due();
}

void Books::write_held() {
  if (irc::Instant::clock::now() >= next_write()) held_.write_some(*store_);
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
  std::unique_ptr<store::Snapshot> snapshot;
  try {
    if (is_file_) {
      if (!reader) reader = std::make_unique<store::SnapshotReader>(address_, channel);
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
