#pragma once

#include "store/database.h"
#include "store/store.h"

namespace unsaid::store {

/// See Store::history. `database` must outlive it.
std::unique_ptr<ChannelHistory> open_sqlite_history(Database& database, std::string_view channel,
                                                    std::optional<Seconds> remember);

}  // namespace unsaid::store
