#pragma once

#include <memory>

#include "store/redis/address.h"
#include "store/store.h"

namespace unsaid::store::redis {

/// A store that many machines share. Each of its calls is a commit of its own: `transact` joins
/// none, since channels can be on different shards.
std::unique_ptr<Store> open_store(Address address, Rules rules);

}  // namespace unsaid::store::redis
