#include "store/bulk_loader.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace unsaid::store {
namespace {

constexpr std::size_t rows_per_commit = 50'000;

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
    std::vector<Sighting> ready;
    for (std::vector<Sighting>& part : parts) {
      done += static_cast<double>(part.size());
      sort_and_merge(part);
      ready.insert(ready.end(), part.begin(), part.end());
      part = std::vector<Sighting>();
      if (ready.size() < rows_per_commit && &part != &parts.back()) continue;

      for (std::span rest(ready); !rest.empty();) {
        const std::size_t count = std::min(rest.size(), rows_per_commit);
        history->add(rest.first(count));
        rest = rest.subspan(count);
        // SQLite has no queue for its lock: without a gap, a waiting process would never get it.
        if (!rest.empty()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
      ready.clear();
      report_(done / total);
    }
  }
}

}  // namespace unsaid::store
