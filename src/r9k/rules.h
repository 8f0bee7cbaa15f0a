#pragma once

#include "text/names.h"
#include "unsaid/r9k.h"

namespace unsaid::r9k {

inline constexpr text::Names<Rules, 2> rules_names{{"strict", "chat"}};

/// Stores record this. It rises if a line's fingerprint ever has to change, and the release that
/// raises it must go on computing the older ones for older stores.
inline constexpr int rules_version = 1;

}  // namespace unsaid::r9k
