#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "docs/page.h"

namespace unsaid::test {

/// The page's relative links that lead to no file or heading, and the paths in its code spans, such
/// as `src/text`, that the project lacks.
std::vector<std::string> broken_references(const Page& page);

/// The pages under docs/ that a source file names, and that are not there.
std::vector<std::string> missing_pages(std::string_view source);

}  // namespace unsaid::test
