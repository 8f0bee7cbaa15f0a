#pragma once

#include "text/names.h"
#include "unsaid/r9k.h"

namespace unsaid::r9k {

inline constexpr text::Names<Rules, 2> rules_names{{"strict", "chat"}};

/// Stores and councils record this, so that processes with different rules never work together. It
/// rises when any line's fingerprint changes. Older fingerprints stay in a store that is upgraded,
/// and go on matching every line whose form is the same.
inline constexpr int rules_version = 2;

}  // namespace unsaid::r9k
