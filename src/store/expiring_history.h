#pragma once

#include "store/store.h"

namespace unsaid::store {

/// Fingerprints in memory, each with the time when its line was last said.
struct TimedLines;

/// A view of `lines`, which it creates if they are null. It frees expired lines as it grows.
std::unique_ptr<ChannelHistory> make_expiring_history(std::shared_ptr<TimedLines>& lines,
                                                      Seconds remember);

}  // namespace unsaid::store
