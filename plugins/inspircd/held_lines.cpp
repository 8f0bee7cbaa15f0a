#include "plugin/held_lines.h"

namespace unsaid::plugin {
namespace {

using Clock = irc::Instant::clock;

constexpr std::size_t commit_size = 1000;

/// SQLite has no queue for its lock: without a gap, a waiting process would never get it.
constexpr std::chrono::milliseconds gap{1};

}  // namespace

bool HeldLines::hold(const std::string& channel, const Line& line) {
  if (gathered_.size() + leaving_.size() >= limit) return false;
  if (gathered_.empty()) gathered_until_ = Clock::now() + gathering;
  gathered_[{channel, line.as_said}] = line.time;
  if (line.without_nicknames != line.as_said) {
    gathered_[{channel, line.without_nicknames}] = line.time;
  }
  return true;
}

std::vector<store::Sighting> HeldLines::find(const std::string& channel, const Line& line) const {
  std::vector<store::Sighting> sightings;
  for (const Lines* const lines : {&leaving_, &gathered_}) {
    for (const Fingerprint form : {line.as_said, line.without_nicknames}) {
      const auto found = lines->find({channel, form});
      if (found != lines->end()) sightings.push_back({form, found->second});
    }
  }
  return sightings;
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

  const std::string& channel = leaving_.begin()->first.first;
  std::vector<store::Sighting> sightings;
  auto end = leaving_.begin();
  for (; end != leaving_.end() && end->first.first == channel && sightings.size() < commit_size;
       ++end) {
    sightings.push_back({end->first.second, end->second});
  }
  store.history(channel, std::nullopt)->add(sightings);
  leaving_.erase(leaving_.begin(), end);
  next_commit_ = Clock::now() + gap;
}

}  // namespace unsaid::plugin
