#pragma once

#include <cstdint>
#include <string_view>

namespace unsaid::store {

enum class StoreKind : std::uint8_t { memory, redis, file };

/// What an address stands for. Ask before putting a folder in front of it, which would turn any
/// mistake into a file's name. Throws text::InputError if it is empty, or looks like a
/// server's address without redis://.
StoreKind kind_of_store(std::string_view address);

}  // namespace unsaid::store
