#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "store/redis/address.h"

namespace unsaid::store::redis {

/// The right to be the only bot on a store, held for as long as it lives. It has a thread and a
/// connection of its own to renew it.
class Lease {
 public:
  /// How long it outlasts a holder that has died or been cut off.
  static constexpr std::chrono::seconds term{15};

  /// `holder` starts with a word that tells an operator where it runs. A lease under the same name
  /// is taken over at once. Throws StoreError if another has it. If another gets it later, `lost`
  /// hears why, once, on the lease's thread.
  Lease(Address address, std::string holder, std::function<void(const std::string&)> lost);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

 private:
  class Keeper;
  std::unique_ptr<Keeper> keeper_;
};

}  // namespace unsaid::store::redis
