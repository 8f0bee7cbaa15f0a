#pragma once

#include "store/sqlite_file.h"
#include "store/store.h"

namespace unsaid::store {

/// `file` must have been opened with its rules, which lets it be written.
std::unique_ptr<Store> make_sqlite_store(StoreFile file);

}  // namespace unsaid::store
