#include "store/expiring_history.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "r9k/keyed_hash.h"

namespace unsaid::store {

struct TimedLines {
  boost::unordered_flat_map<Fingerprint, Time, r9k::KeyedHash> last_said;
  std::size_t next_purge = 0;
};

namespace {

class ExpiringHistory final : public ChannelHistory {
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
    return lines_.last_said.erase(line.as_said) + lines_.last_said.erase(line.without_nicknames) >
           0;
  }

  void add(std::span<const Sighting> sightings) override {
    for (const Sighting& sighting : sightings) note(sighting);
  }

  // Purging as the table fills bounds its size, and costs a constant for each line.
  bool sweep(Time /*now*/) override { return true; }

 private:
  void note(Sighting sighting) {
    auto& table = lines_.last_said;
    if (table.size() >= lines_.next_purge) {
      erase_if(table, [&](const auto& entry) { return entry.second <= sighting.time - remember_; });
      lines_.next_purge = std::max({2 * table.size(), table.bucket_count() / 2, std::size_t{1024}});
    }
    Time& last = table.try_emplace(sighting.fingerprint, sighting.time).first->second;
    last = std::max(last, sighting.time);
  }

  TimedLines& lines_;
  Seconds remember_;
};

}  // namespace

std::unique_ptr<ChannelHistory> make_expiring_history(std::shared_ptr<TimedLines>& lines,
                                                      Seconds remember) {
  if (!lines) lines = std::make_shared<TimedLines>();
  return std::make_unique<ExpiringHistory>(*lines, remember);
}

}  // namespace unsaid::store
