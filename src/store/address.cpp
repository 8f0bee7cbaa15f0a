#include "store/address.h"

#include "store/redis/address.h"
#include "text/input_error.h"
#include "text/lines.h"

namespace unsaid::store {

StoreKind kind_of_store(std::string_view address) {
  if (address == "memory") return StoreKind::memory;
  if (redis::is_url(address)) return StoreKind::redis;
  if (address.empty()) {
    throw text::InputError("a store is the path of a file, a redis:// URL, or 'memory'");
  }
  // Otherwise each machine would quietly keep a history of its own, in a file of that name.
  const std::size_t colon = address.rfind(':');
  if (colon != std::string_view::npos && text::parse_unsigned(address.substr(colon + 1)) &&
      address.find('/') == std::string_view::npos) {
    throw text::InputError(
        "the store looks like HOST:PORT: put redis:// before it, or ./ if it is a file");
  }
  return StoreKind::file;
}

}  // namespace unsaid::store
