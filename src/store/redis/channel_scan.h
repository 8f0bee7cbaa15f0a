#pragma once

#include <string>
#include <vector>

#include "store/redis/client.h"

namespace unsaid::store::redis {

/// Lists a store's channels a page at a time, shard by shard. One may come twice.
class ChannelScan {
 public:
  /// `client` must outlive it.
  explicit ChannelScan(Client& client) : client_(client), shards_(client.router().shards()) {}

  bool is_done() const { return shards_.empty(); }

  /// The names on the next page, which may be none.
  std::vector<std::string> next();

  /// Leaves out the rest of the shard that `next` last asked, if there is any.
  void skip_shard();

 private:
  Client& client_;
  std::vector<Slot> shards_;
  std::string cursor_ = "0";
  bool within_shard_ = false;
};

}  // namespace unsaid::store::redis
