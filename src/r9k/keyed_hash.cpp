#include "r9k/keyed_hash.h"

#include <cstring>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace unsaid::r9k {

KeyedHash::KeyedHash() {
  static const Secret process_key = random_secret();
  std::memcpy(&key_, process_key.data(), sizeof key_);
}

[[gnu::flatten]] std::size_t KeyedHash::of_any_size(std::string_view bytes) const {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), key_.low);
}

}  // namespace unsaid::r9k
