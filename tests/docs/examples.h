#pragma once

#include <string>
#include <vector>

#include "docs/page.h"

namespace unsaid::test {

/// Tries a page's code blocks in order, in one sandbox, and the commands that its text mentions.
/// Returns what is wrong. CONTRIBUTING.md says how each language is checked.
std::vector<std::string> failing_examples(const Page& page);

}  // namespace unsaid::test
