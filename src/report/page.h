#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/findings.h"

namespace unsaid::report {

/// Where the messages came from.
struct Origin {
  std::vector<std::string> paths;  ///< At least one. The page shows no folders.
  std::uint64_t lines = 0;
  std::uint64_t unknown_lines = 0;
  bool has_settings_file = false;
};

/// The whole report: one HTML page that runs no script and fetches nothing.
std::string render_page(const Findings& findings, const Origin& origin);

}  // namespace unsaid::report
