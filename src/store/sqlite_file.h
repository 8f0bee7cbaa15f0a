// The store's file: creating it, recognising it, upgrading it and checking it. See docs/storage.md.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "store/database.h"
#include "store/sqlite_schema.h"
#include "unsaid/r9k.h"

namespace unsaid::store {

struct StoreFile {
  std::unique_ptr<Database> database;
  Rules rules;
  Secret secret;
  std::int64_t format;
  bool is_outdated;  ///< Its format or its rules version is below this build's.
};

/// See open_store. Without `rules`, it takes a store of any rules to read, and neither creates nor
/// upgrades one.
StoreFile open_store_file(const std::string& path, std::optional<Rules> rules);

struct ChannelSize {
  std::string name;
  std::uint64_t fingerprints;
};

/// Reads every page and row. Throws StoreError, with what is wrong, unless all is well.
std::vector<ChannelSize> check_store_file(const StoreFile& file);

}  // namespace unsaid::store
