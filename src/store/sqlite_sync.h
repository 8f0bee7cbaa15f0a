#pragma once

#include <string>

#include "store/database.h"

namespace unsaid::store {

/// Moves what it can of a store's log into its file, which syncs both. It waits for no other
/// connection. Throws StoreError.
inline void sync_store_file(const std::string& path) {
  Database(path).execute("PRAGMA wal_checkpoint(PASSIVE)");
}

}  // namespace unsaid::store
