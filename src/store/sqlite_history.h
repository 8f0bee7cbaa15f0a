#pragma once

#include "store/database.h"
#include "store/store.h"

namespace unsaid::store {

/// See Store::history. `database` and `retention` must outlive it.
std::unique_ptr<ChannelHistory> open_sqlite_history(Database& database, const Retention& retention,
                                                    std::string_view channel,
                                                    std::optional<Seconds> remember);

}  // namespace unsaid::store
