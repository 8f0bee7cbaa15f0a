#include "plugin/snapshot.h"

#include <algorithm>
#include <utility>

#include "store/sqlite_key.h"

namespace unsaid::plugin {
namespace {

constexpr std::int64_t slice_size = 1000;

Fingerprint fingerprint_of(store::Bytes key) {
  if (key.size() != sizeof(store::SqliteKey)) throw store::StoreError("a line is malformed");
  Fingerprint fingerprint{};
  for (std::size_t i = 0; i < 8; ++i) {
    fingerprint.high = fingerprint.high << 8 | key[i];
    fingerprint.low = fingerprint.low << 8 | key[8 + i];
  }
  return fingerprint;
}

}  // namespace

std::optional<Time> Snapshot::last_said(Fingerprint fingerprint) const {
  const auto end = std::ranges::lower_bound(slice_ends_, fingerprint);
  if (end == slice_ends_.end()) return std::nullopt;
  const auto& slice = slices_[static_cast<std::size_t>(end - slice_ends_.begin())];
  const auto found =
      std::ranges::lower_bound(slice, fingerprint, {}, &store::Sighting::fingerprint);
  return found->fingerprint == fingerprint ? std::optional(found->time) : std::nullopt;
}

moderation::Standing Snapshot::standing(std::string_view person) const {
  const auto found = standings_.find(person);
  return found == standings_.end() ? moderation::Standing{} : found->second;
}

SnapshotReader::SnapshotReader(const std::string& path, std::string channel, std::size_t limit)
    : file_(store::open_store_file(path, std::nullopt)),
      channel_(std::move(channel)),
      room_(limit) {
  // Each page is read once.
  file_.database->execute("PRAGMA cache_size = 64");
}

bool SnapshotReader::step() {
  const std::size_t rows = has_all_lines_ ? read_standings() : read_lines();
  if (rows > room_) {
    snapshot_.reset();
    return false;
  }
  room_ -= rows;
  return rows == slice_size || !std::exchange(has_all_lines_, true);
}

std::size_t SnapshotReader::read_lines() {
  std::vector<Fingerprint>& ends = snapshot_->slice_ends_;
  const store::SqliteKey last = store::sqlite_key(ends.empty() ? Fingerprint{} : ends.back());
  store::Query row = file_.database->query(
      "SELECT fingerprint, last_said FROM lines "
      "WHERE channel = (SELECT id FROM channels WHERE name = ?) AND fingerprint > ? "
      "ORDER BY fingerprint LIMIT ?");
  row.bind(channel_).bind(ends.empty() ? store::Bytes() : store::Bytes(last)).bind(slice_size);

  std::vector<store::Sighting> slice;
  slice.reserve(slice_size);
  while (row.next()) slice.push_back({fingerprint_of(row.bytes(0)), row.time(1)});
  if (slice.empty()) return 0;
  ends.push_back(slice.back().fingerprint);
  return snapshot_->slices_.emplace_back(std::move(slice)).size();
}

std::size_t SnapshotReader::read_standings() {
  auto& standings = snapshot_->standings_;
  const std::string last = standings.empty() ? "" : standings.rbegin()->first;
  store::Query row = file_.database->query(
      "SELECT person, strikes, warnings, next_mute, muted_until FROM standings "
      "WHERE channel = ? AND person > ? ORDER BY person LIMIT ?");
  row.bind(channel_).bind(last).bind(slice_size);

  std::size_t rows = 0;
  for (; row.next(); ++rows) {
    standings.emplace_hint(
        standings.end(), row.text(0),
        moderation::Standing{.strikes = static_cast<std::uint32_t>(row.number(1)),
                             .warnings = static_cast<std::uint32_t>(row.number(2)),
                             .next_mute = Seconds(row.number(3)),
                             .muted_until = row.time(4)});
  }
  return rows;
}

}  // namespace unsaid::plugin
