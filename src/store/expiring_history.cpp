#include "store/expiring_history.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "r9k/keyed_hash.h"

namespace unsaid::store {

struct TimedLines {
  boost::unordered_flat_map<Fingerprint, Time, r9k::KeyedHash> last_said;
  boost::unordered_flat_map<Fingerprint, std::uint64_t, r9k::KeyedHash> messages;
  std::size_t next_purge = 0;
};

namespace {

void purge(TimedLines& lines, Time horizon) {
  erase_if(lines.last_said, [&](const auto& entry) { return entry.second <= horizon; });
  erase_if(lines.messages,
           [&](const auto& entry) { return !lines.last_said.contains(entry.first); });
}

class ExpiringHistory final : public LocalHistory {
 public:
  ExpiringHistory(TimedLines& lines, Seconds remember) : lines_(lines), remember_(remember) {}

  void record(std::span<const Line> lines, std::span<Verdict> verdicts) override {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      verdicts[i] = peek(lines[i]);
      note({lines[i].as_said, lines[i].time});
      note({lines[i].without_nicknames, lines[i].time});
    }
  }

  Verdict peek(const Line& line) override {
    const auto known = [&](Fingerprint form) {
      const auto found = lines_.last_said.find(form);
      return found != lines_.last_said.end() && found->second > line.time - remember_;
    };
    return known(line.as_said) || known(line.without_nicknames) ? Verdict::block : Verdict::keep;
  }

  bool forget(const Line& line) override {
    lines_.messages.erase(line.as_said);
    lines_.messages.erase(line.without_nicknames);
    return lines_.last_said.erase(line.as_said) + lines_.last_said.erase(line.without_nicknames) >
           0;
  }

  void add(std::span<const Sighting> sightings) override {
    for (const Sighting& sighting : sightings) note(sighting);
  }

  // Purging as the table fills bounds its size, and costs a constant for each line.
  bool sweep(Time /*now*/) override { return true; }

  std::uint64_t message_of(Fingerprint form, Time now) override {
    const auto found = lines_.messages.find(form);
    if (found == lines_.messages.end() || peek({form, form, now}) == Verdict::keep) return 0;
    return found->second;
  }

  void set_message(Fingerprint form, std::uint64_t message) override {
    lines_.messages[form] = message;
  }

 private:
  void note(Sighting sighting) {
    auto& table = lines_.last_said;
    if (table.size() >= lines_.next_purge) {
      purge(lines_, sighting.time - remember_);
      lines_.next_purge = std::max({2 * table.size(), table.bucket_count() / 2, std::size_t{1024}});
    }
    Time& last = table.try_emplace(sighting.fingerprint, sighting.time).first->second;
    if (last <= sighting.time - remember_) lines_.messages.erase(sighting.fingerprint);
    last = std::max(last, sighting.time);
  }

  TimedLines& lines_;
  Seconds remember_;
};

}  // namespace

std::unique_ptr<LocalHistory> make_expiring_history(std::shared_ptr<TimedLines>& lines,
                                                    Seconds remember) {
  if (!lines) lines = std::make_shared<TimedLines>();
  return std::make_unique<ExpiringHistory>(*lines, remember);
}

std::size_t free_expired(TimedLines& lines, Time horizon) {
  const std::size_t before = lines.last_said.size();
  purge(lines, horizon);
  if (lines.last_said.size() < lines.last_said.bucket_count() / 8) {
    lines.last_said.rehash(0);
    lines.messages.rehash(0);
    lines.next_purge = 2 * lines.last_said.size();
  }
  return before;
}

}  // namespace unsaid::store
