#include "plugin/books.h"

#include <algorithm>
#include <utility>

#include "moderation/live_strikes.h"

namespace unsaid::plugin {

Books::Books(std::string address, Rules rules)
    : address_(std::move(address)), store_(store::open_store(address_, rules)) {
  // No line is answered while this thread waits for a file's lock, and the writes can be put off.
  store_->set_patience(is_file_ ? std::chrono::milliseconds(5) : Seconds(1));
}

void Books::carry_out(std::span<Errand> errands) {
  if (errands.empty()) check_store();
  std::size_t remembered = 0;
  for (std::size_t i = 0; i < errands.size(); ++i) {
    if (std::holds_alternative<Consult>(errands[i].kind)) {
      remember(errands.subspan(remembered, i - remembered));
      remembered = i;
      answer(errands[i]);
    } else if (std::holds_alternative<Strike>(errands[i].kind)) {
      strike(errands[i]);
    } else if (const auto* const change = std::get_if<Configure>(&errands[i].kind)) {
      configure(*change);
    }
  }
  remember(errands.subspan(remembered));

  for (Errand& errand : errands) {
    if (auto* const copy = std::get_if<Copy>(&errand.kind)) {
      copies_.push_back({errand.channel->key, std::move(*copy)});
      errand.kind = Done{};
      pending_.release();
    }
  }
}

void Books::check_store() try {
  store_->transact([&] { store_->standing("", ""); });
} catch (const store::StoreBusy&) {  // NOLINT(bugprone-empty-catch)
  // A locked file can still be read.
}

void Books::configure(const Configure& change) {
  store_->set_retention({store::Writer::module, [settings = change.settings](std::string_view key) {
                           return settings->policy_for(key).remember;
                         }});
}

store::ChannelHistory& Books::history(const std::shared_ptr<const Terms>& channel) {
  View& view = views_[channel->key];
  if (view.terms.lock() != channel) {
    view = {channel, store_->history(channel->key, channel->policy.remember)};
  }
  return *view.history;
}

void Books::remember(std::span<Errand> errands) {
  std::map<std::shared_ptr<const Terms>, std::vector<store::Sighting>> channels;
  for (Errand& errand : errands) {
    if (!std::holds_alternative<Remember>(errand.kind)) continue;
    if (is_file_ && pending_.hold(errand)) {
      errand.kind = Done{};
      continue;
    }
    const Line& line = errand.line;
    std::vector<store::Sighting>& sightings = channels[errand.channel];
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
  const Terms& channel = *errand.channel;
  Finding finding{store_->standing(channel.key, question.person)};
  pending_.add_strikes(channel, question.person, finding.standing);

  // Nobody hears a muted person, so what they try to say is still unsaid.
  const bool said = !finding.standing.is_muted(errand.line.time);
  if (said && !is_file_) {
    history(errand.channel).record({&errand.line, 1}, {&finding.history, 1});
  } else if (said) {
    finding.history = pending_.is_repeat(channel, errand.line)
                          ? Verdict::block
                          : history(errand.channel).peek(errand.line);
  }
  question.finding.set_value(finding);
  errand.kind = Done{};
  if (said && is_file_) errand.kind = Remember{};
}

void Books::strike(Errand& errand) {
  if (!is_file_ || !pending_.hold(errand)) {
    const auto& offence = std::get<Strike>(errand.kind);
    store_->update_standing(errand.channel->key, offence.person,
                            [&](moderation::Standing& standing) {
                              strike_live(errand.channel->policy, standing, offence.date);
                            });
  }
  errand.kind = Done{};
}

irc::Instant Books::next_write() const {
  // On a slow disk, a copy that gave way to later lines would never end.
  return is_copying() ? irc::never : pending_.due();
}

void Books::write_pending() {
  if (irc::Instant::clock::now() >= next_write()) pending_.write_some(*store_);
}

bool Books::tidy(Time now) try {
  std::erase_if(views_, [](const auto& entry) { return entry.second.terms.expired(); });
  return store_->sweep(now);
} catch (const store::StoreBusy&) {
  return false;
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
