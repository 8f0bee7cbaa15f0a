#pragma once

#include "store/store.h"

namespace unsaid::store {

/// See open_store.
std::unique_ptr<Store> open_sqlite_store(const std::string& path, Rules rules);

}  // namespace unsaid::store
