// The store's file format: creating it, recognising it and checking it. See docs/storage.md.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "store/database.h"
#include "unsaid/r9k.h"

namespace unsaid::store {

inline constexpr int format_version = 1;

struct StoreFile {
  std::unique_ptr<Database> database;
  Rules rules;
  Secret secret;
};

/// See open_store. Without `rules`, it takes a store of any rules and creates nothing.
StoreFile open_store_file(const std::string& path, std::optional<Rules> rules);

struct ChannelSize {
  std::string name;
  std::uint64_t fingerprints;
};

/// Reads every page and row. Throws StoreError, with what is wrong, unless all is well.
std::vector<ChannelSize> check_store_file(const StoreFile& file);

}  // namespace unsaid::store
