#include "plugin/held_lines.h"

#include <vector>

namespace unsaid::plugin {
namespace {

using Clock = irc::Instant::clock;

constexpr std::size_t commit_size = 1000;

/// SQLite has no queue for its lock: without a gap, a waiting process would never get it.
constexpr std::chrono::milliseconds gap{1};

}  // namespace

bool HeldLines::hold(const Terms& channel, const Line& line) {
  if (gathered_.size() + leaving_.size() >= limit) return false;
  if (gathered_.empty()) gathered_until_ = Clock::now() + gathering_;
  remember_[channel.key] = channel.policy.remember;
  gathered_[{channel.key, line.as_said}] = line.time;
  if (line.without_nicknames != line.as_said) {
    gathered_[{channel.key, line.without_nicknames}] = line.time;
  }
  return true;
}

bool HeldLines::is_repeat(const Terms& channel, const Line& line) const {
  const std::optional<Seconds> remember = channel.policy.remember;
  for (const Lines* const lines : {&leaving_, &gathered_}) {
    for (const Fingerprint form : {line.as_said, line.without_nicknames}) {
      const auto found = lines->find({channel.key, form});
      if (found != lines->end() && (!remember || found->second > line.time - *remember))
        return true;
    }
  }
  return false;
}

void HeldLines::release() {
  // Of a line that is in both, the later sighting stays.
  gathered_.merge(leaving_);
  leaving_ = std::exchange(gathered_, {});
}

irc::Instant HeldLines::due() const {
  if (is_writing()) return next_commit_;
  return gathered_.empty() ? irc::never : gathered_until_;
}

void HeldLines::write_some(store::Store& store) {
  if (!is_writing()) release();

  std::map<std::string, std::vector<store::Sighting>> channels;
  auto end = leaving_.begin();
  for (std::size_t count = 0; end != leaving_.end() && count < commit_size; ++end, ++count) {
    channels[end->first.first].push_back({end->first.second, end->second});
  }
  store.transact([&] {
    for (const auto& [channel, sightings] : channels) {
      store.history(channel, remember_.at(channel))->add(sightings);
    }
  });
  leaving_.erase(leaving_.begin(), end);
  if (empty()) remember_.clear();
  next_commit_ = Clock::now() + gap;
}

}  // namespace unsaid::plugin
