#include "store/bulk_loader.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

namespace unsaid::store {
namespace {

/// How long other writers may have to wait for one commit. A row takes a hundred times as long in a
/// large store as in a new one, so commits are sized by the time that the last one took.
constexpr std::chrono::milliseconds commit_time{50};
constexpr std::size_t fewest_rows = 500;
constexpr std::size_t most_rows = 50'000;

/// What a further channel costs a commit.
constexpr std::size_t rows_per_channel = 20;

/// Sorts, and keeps only the latest sighting of each fingerprint.
void sort_and_merge(std::vector<Sighting>& sightings) {
  std::ranges::sort(sightings, [](const Sighting& a, const Sighting& b) {
    return a.fingerprint != b.fingerprint ? a.fingerprint < b.fingerprint : a.time > b.time;
  });
  sightings.erase(std::ranges::unique(sightings, {}, &Sighting::fingerprint).begin(),
                  sightings.end());
}

}  // namespace

void BulkLoader::add(ChannelHistory& history, const Line& line) {
  Parts& parts = waiting_[&history];
  const auto keep = [&](Fingerprint form) {
    parts[form.high >> (64 - part_bits)].push_back({form, line.time});
    ++size_;
  };
  keep(line.as_said);
  if (line.without_nicknames != line.as_said) keep(line.without_nicknames);
  if (size_ >= capacity_) flush();
}

void BulkLoader::flush() {
  auto waiting = std::exchange(waiting_, {});
  const auto total = static_cast<double>(std::exchange(size_, 0));
  double done = 0;
  for (auto& [history, parts] : waiting) {
    for (std::vector<Sighting>& part : parts) {
      if (part.empty()) continue;
      done += static_cast<double>(part.size());
      sort_and_merge(part);
      queue(*history, part);
      part = std::vector<Sighting>();
      report_(done / total);
    }
  }
  commit();
}

void BulkLoader::queue(ChannelHistory& history, std::span<const Sighting> sightings) {
  while (!sightings.empty()) {
    const std::size_t count = std::min(sightings.size(), rows_per_commit_ - queued_rows_);
    if (queued_.empty() || queued_.back().first != &history) {
      queued_.emplace_back(&history, std::vector<Sighting>());
      queued_rows_ += rows_per_channel;
    }
    std::ranges::copy(sightings.first(count), std::back_inserter(queued_.back().second));
    sightings = sightings.subspan(count);
    queued_rows_ += count;
    if (queued_rows_ >= rows_per_commit_) commit();
  }
}

void BulkLoader::commit() {
  const auto channels = std::exchange(queued_, {});
  if (std::exchange(queued_rows_, 0) == 0) return;
  std::chrono::steady_clock::time_point locked;
  store_.transact([&] {
    locked = std::chrono::steady_clock::now();
    for (const auto& [history, sightings] : channels) history->add(sightings);
  });
  const auto taken = std::chrono::steady_clock::now() - locked;
  if (taken < commit_time / 2) rows_per_commit_ = std::min(2 * rows_per_commit_, most_rows);
  if (taken > commit_time * 2) rows_per_commit_ = std::max(rows_per_commit_ / 2, fewest_rows);
}

}  // namespace unsaid::store
