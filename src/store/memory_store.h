#pragma once

#include "store/store.h"

namespace unsaid::store {

/// A store that ends with the process. To save room, a channel's lines have no times while it
/// remembers them for ever; so changing `remember` to or from "for ever" starts a new history.
std::unique_ptr<Store> make_memory_store(std::size_t threads);

}  // namespace unsaid::store
