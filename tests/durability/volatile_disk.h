#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "observed_vfs.h"

namespace unsaid::test {

/// The contents of files, by path.
using DiskImage = std::map<std::string, std::string>;

/// Follows what SQLite writes, and works out what a power cut at one of those calls would leave:
/// all that was synced, and by chance none, some or all of the rest, sector by sector.
class VolatileDisk {
 public:
  /// `synced` is what the files hold now. The cut comes just before call number `cut_at`, from 0.
  VolatileDisk(DiskImage synced, std::size_t cut_at, std::mt19937_64& random);

  /// Nothing until the cut. The real files are not touched by it, and later calls are ignored.
  const std::optional<DiskImage>& after_cut() const { return after_cut_; }

  /// Such as "sync of the log".
  const std::string& moment() const { return moment_; }

 private:
  struct Change {
    enum class Kind : std::uint8_t { write, truncate, remove };
    Kind kind;
    std::size_t position = 0;
    std::string bytes;
  };

  static void apply(DiskImage& image, const std::string& path, const Change& change);
  bool has_power(const std::string& call, const std::string& path);
  void sync(const std::string& path);
  void cut();

  DiskImage synced_;
  std::map<std::string, std::vector<Change>> unsynced_;
  std::size_t calls_left_;
  std::mt19937_64& random_;
  std::optional<DiskImage> after_cut_;
  std::string moment_;
  ObservedVfs vfs_;
};

}  // namespace unsaid::test
