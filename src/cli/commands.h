#pragma once

#include "cli/command.h"

namespace unsaid::cli {

/// The whole command line.
Command unsaid_command();

// Each of these has a file of its own.

}  // namespace unsaid::cli
