#pragma once

#include <memory>

#include "store/local_history.h"

namespace unsaid::store {

/// Fingerprints in memory, each with the time when its line was last said.
struct TimedLines;

/// A view of `lines`, which it creates if they are null. It frees expired lines as it grows.
std::unique_ptr<LocalHistory> make_expiring_history(std::shared_ptr<TimedLines>& lines,
                                                    Seconds remember);

/// Frees the lines that were last said at `horizon` or before, and returns how many there were to
/// look at.
std::size_t free_expired(TimedLines& lines, Time horizon);

}  // namespace unsaid::store
