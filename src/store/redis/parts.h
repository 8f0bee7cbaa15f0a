// The parts of a store on Redis. What each is given must outlive it.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "store/redis/channels.h"
#include "store/store.h"

namespace unsaid::store::redis {

std::unique_ptr<ChannelHistory> open_history(Channels& channels, std::string_view channel,
                                             std::optional<Seconds> remember);
std::unique_ptr<Desk> open_desk(Channels& channels);
std::unique_ptr<Ledger> open_ledger(Client& client);

/// See Store::mutes.
std::vector<Mute> read_mutes(Client& client);

}  // namespace unsaid::store::redis
