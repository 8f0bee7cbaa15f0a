#pragma once

#include <string>

#include "report/page.h"

namespace unsaid::report {

/// What would have happened: when, to which lines, to whom and where.
std::string render_details(const Findings& findings);

/// What other settings would change, and which to paste.
std::string render_choices(const Findings& findings, const Origin& origin);

}  // namespace unsaid::report
