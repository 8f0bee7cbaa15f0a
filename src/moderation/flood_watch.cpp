#include "moderation/flood_watch.h"

#include <algorithm>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "r9k/keyed_hash.h"

namespace unsaid::moderation {

/// For each key, its latest witnesses, each counted once.
class FloodWatch::Tally {
 public:
  std::uint64_t hash(std::string_view author) const { return lines_.hash_function()(author); }
  std::uint64_t new_witness() { return ++last_witness_; }

  /// Counts `witness` for both forms of a line. `salt` keeps one author's keys from another's.
  /// Other witnesses count only from `since`.
  bool note(const Line& line, std::uint64_t salt, std::uint64_t witness, Limit limit, Time since) {
    if (lines_.size() >= next_sweep_) sweep(line.time);
    const auto note_form = [&](Fingerprint form) {
      return note(lines_[{form.high, form.low ^ salt}], {witness, line.time, limit.window},
                  limit.count, since);
    };
    const bool reached = note_form(line.without_nicknames);
    return (line.as_said != line.without_nicknames && note_form(line.as_said)) || reached;
  }

 private:
  struct Sighting {
    std::uint64_t witness;
    Time time;
    Seconds window;

    // Logs can be given in any order, so time can also jump back.
    bool counts_at(Time now) const { return std::chrono::abs(now - time) <= window; }
  };
  using Sightings = boost::container::small_vector<Sighting, 1>;

  static bool note(Sightings& sightings, Sighting latest, std::uint32_t enough, Time since) {
    const auto stale = std::ranges::remove_if(sightings, [&](const Sighting& earlier) {
      return earlier.witness == latest.witness || !earlier.counts_at(latest.time);
    });
    sightings.erase(stale.begin(), stale.end());
    if (sightings.size() >= enough) sightings.erase(sightings.begin());
    const auto others = std::ranges::count_if(
        sightings, [since](const Sighting& earlier) { return earlier.time >= since; });
    sightings.push_back(latest);
    return others + 1 >= enough;
  }

  void sweep(Time now) {
    erase_if(lines_, [now](const auto& entry) { return !entry.second.back().counts_at(now); });
    if (lines_.size() > most_lines / 2) lines_.clear();
    // A sweep visits the whole table, so its turn depends on the table's size, not its contents.
    next_sweep_ = std::clamp<std::size_t>(std::max(2 * lines_.size(), lines_.bucket_count() / 2),
                                          1024, most_lines);
  }

  boost::unordered_flat_map<Fingerprint, Sightings, r9k::KeyedHash> lines_;
  std::size_t next_sweep_ = 0;
  std::uint64_t last_witness_ = 0;
};

FloodWatch::FloodWatch()
    : copies_(std::make_unique<Tally>()), authors_(std::make_unique<Tally>()) {}
FloodWatch::FloodWatch(FloodWatch&&) noexcept = default;
FloodWatch& FloodWatch::operator=(FloodWatch&&) noexcept = default;
FloodWatch::~FloodWatch() = default;

bool FloodWatch::note_copy(const Line& line, const Origin& origin, Limit limit) {
  // A pardon changes the author's keys, so their earlier copies are never found again.
  const auto pardon = static_cast<std::uint64_t>(origin.pardoned_at.time_since_epoch().count());
  const std::uint64_t witness = origin.message != 0 ? origin.message : copies_->new_witness();
  return copies_->note(line, copies_->hash(origin.author) + pardon, witness, limit, Time::min());
}

bool FloodWatch::note_author(const Line& line, const Origin& origin, Limit limit) {
  // Lines have whole seconds. Those in the second of a pardon are taken to have come before it.
  const Time since = origin.pardoned_at == LiveTime{}
                         ? Time::min()
                         : std::chrono::floor<Seconds>(origin.pardoned_at) + Seconds(1);
  return authors_->note(line, 0, authors_->hash(origin.author), limit, since);
}

}  // namespace unsaid::moderation
