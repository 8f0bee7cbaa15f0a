// The verdicts on a group of lines, in a few round trips to a store that others may share.
#pragma once

#include <span>

#include "http/examiner.h"
#include "store/store.h"

namespace unsaid::http {

/// Answers the checks as if they had come one by one, in order. A line whose author is muted is
/// blocked, and is not remembered. If it throws, any of the work may have been done, and checks
/// that come again with the same tickets finish it.
void judge(store::Store& store, std::span<Check> checks);

/// Answers each as `judge` would if it came alone, but for strikes and floods. It changes nothing.
void peek(store::Store& store, std::span<Check> checks);

}  // namespace unsaid::http
