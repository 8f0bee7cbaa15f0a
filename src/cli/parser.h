#pragma once

#include "cli/command.h"

namespace unsaid::cli {

/// Fills in the options from the arguments and runs the command that they choose, or prints the
/// help or the version. Throws text::InputError for bad usage.
void parse_and_run(const Command& root, int argc, const char* const* argv);

}  // namespace unsaid::cli
