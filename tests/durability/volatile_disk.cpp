#include "volatile_disk.h"

#include <algorithm>
#include <array>
#include <utility>

namespace unsaid::test {
namespace {

constexpr std::size_t sector_size = 512;

}  // namespace

VolatileDisk::VolatileDisk(DiskImage synced, std::size_t cut_at, std::mt19937_64& random)
    : synced_(std::move(synced)),
      calls_left_(cut_at),
      random_(random),
      vfs_({.write =
                [this](const std::string& path, std::int64_t offset, std::string_view bytes) {
                  if (!has_power("write", path)) return;
                  for (auto at = static_cast<std::size_t>(offset); !bytes.empty();) {
                    const std::string_view part = bytes.substr(0, sector_size - at % sector_size);
                    unsynced_[path].push_back({Change::Kind::write, at, std::string(part)});
                    at += part.size();
                    bytes.remove_prefix(part.size());
                  }
                },
            .truncate =
                [this](const std::string& path, std::int64_t size) {
                  if (!has_power("truncation", path)) return;
                  unsynced_[path].push_back(
                      {Change::Kind::truncate, static_cast<std::size_t>(size)});
                },
            .sync =
                [this](const std::string& path) {
                  if (has_power("sync", path)) sync(path);
                },
            .remove =
                [this](const std::string& path) {
                  if (has_power("removal", path)) unsynced_[path].push_back({Change::Kind::remove});
                }}) {}

void VolatileDisk::apply(DiskImage& image, const std::string& path, const Change& change) {
  if (change.kind == Change::Kind::remove) {
    image.erase(path);
    return;
  }
  std::string& content = image[path];
  const std::size_t end = change.position + change.bytes.size();
  content.resize(change.kind == Change::Kind::truncate ? end : std::max(end, content.size()));
  content.replace(change.position, change.bytes.size(), change.bytes);
}

bool VolatileDisk::has_power(const std::string& call, const std::string& path) {
  if (after_cut_) return false;
  if (calls_left_-- > 0) return true;
  const char* const side_file = path.ends_with("-wal") ? "log" : "journal";
  moment_ = call + " of the " + (path.ends_with(".db") ? "file" : side_file);
  cut();
  return false;
}

void VolatileDisk::sync(const std::string& path) {
  for (const Change& change : std::exchange(unsynced_[path], {})) apply(synced_, path, change);
  if (path.ends_with(".db")) return;
  // With a new log or journal, SQLite syncs the folder too.
  for (auto& [other, changes] : unsynced_) {
    if (changes.empty() || changes.back().kind != Change::Kind::remove) continue;
    synced_.erase(other);
    changes.clear();
  }
}

void VolatileDisk::cut() {
  DiskImage& image = after_cut_.emplace(synced_);
  for (const auto& [path, changes] : unsynced_) {
    const std::uint64_t percent_kept = std::array{0U, 0U, 50U, 95U, 100U}[random_() % 5];
    for (const Change& change : changes) {
      if (random_() % 100 < percent_kept) {
        apply(image, path, change);
      } else if (change.kind == Change::Kind::remove) {
        break;  // What follows went to a new file of the same name.
      }
    }
  }
}

}  // namespace unsaid::test
