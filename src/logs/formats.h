// One function for each format, each in a file of its own. They take a line that is not blank.
#pragma once

#include <string_view>

#include "logs/entry.h"
#include "logs/parser.h"

namespace unsaid::logs {

Entry parse_irc(std::string_view line, Storage& storage);

}  // namespace unsaid::logs
