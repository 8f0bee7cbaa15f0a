#include "council/floor.h"

namespace unsaid::council {

void Floor::witness(Motion motion, Instant now) {
  tick(now);
  if (lines_.size() == line_limit) return;
  const Digest name = motion.name();
  const auto [place, is_new] = lines_.try_emplace(name);
  if (!is_new) return;
  Line& line = place->second;
  ends_.emplace_back(motion.seen + charter_.vote_length(), name);
  line.motion = std::move(motion);

  if (line.motion.hat()) open(name, line);
  for (const Id sender : charter_.members()) {
    auto& frames = early_[sender].frames;
    const auto [first, last] = frames.equal_range(name);
    for (auto frame = first; frame != last; ++frame) {
      open(name, line).receive(sender, frame->second, now);
    }
    frames.erase(first, last);
  }
  if (line.ballot) advance(name, line, now);
}

void Floor::receive(Id sender, Words words, Instant now) {
  const auto found = lines_.find(words.motion);
  if (found == lines_.end()) {
    Early& early = early_[sender];
    if (early.arrivals.size() == early_limit) drop_oldest(early);
    early.arrivals.emplace_back(now, words.motion);
    early.frames.emplace(words.motion, std::move(words.relays));
  } else {
    Line& line = found->second;
    open(words.motion, line).receive(sender, words.relays, now);
    advance(words.motion, line, now);
  }
}

void Floor::tick(Instant now) {
  while (next_deadline() <= now) {
    const Digest name = deadlines_.begin()->second;
    advance(name, lines_.at(name), now);
  }
  for (; !ends_.empty() && ends_.front().first <= now; ends_.pop_front()) {
    lines_.erase(ends_.front().second);
  }
  const Instant stale = now - charter_.vote_length();
  for (Early& early : early_) {
    while (!early.arrivals.empty() && early.arrivals.front().first <= stale) drop_oldest(early);
  }
}

Instant Floor::next_deadline() const {
  return deadlines_.empty() ? irc::never : deadlines_.begin()->first;
}

Ballot& Floor::open(const Digest& name, Line& line) {
  if (line.ballot) return *line.ballot;
  subjects_.insert(line.motion.subject);
  return line.ballot.emplace(charter_, name, line.motion.hat(), line.motion.seen);
}

void Floor::advance(const Digest& name, Line& line, Instant now) {
  Ballot& ballot = open(name, line);
  deadlines_.erase({ballot.deadline(), name});
  ballot.advance(now, post_);
  if (ballot.deadline() != irc::never) {
    deadlines_.emplace(ballot.deadline(), name);
    return;
  }
  const Tally tally = ballot.tally();
  subjects_.erase(subjects_.find(line.motion.subject));
  // Other members may not even know of a vote without a hat.
  if (tally.hats.any()) decided_(std::move(line.motion), tally, now);
  lines_.erase(name);
}

void Floor::drop_oldest(Early& early) {
  const Digest& name = early.arrivals.front().second;
  const auto frame = early.frames.lower_bound(name);
  if (frame != early.frames.end() && frame->first == name) early.frames.erase(frame);
  early.arrivals.pop_front();
}

}  // namespace unsaid::council
