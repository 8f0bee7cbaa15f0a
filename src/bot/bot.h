#pragma once

#include <string>

#include "bot/setup.h"

namespace unsaid::bot {

/// Moderates until SIGTERM or SIGINT, and logs to stderr. It reconnects for ever, except that it
/// throws if its login or the server's certificate is refused before it has once been let in, or if
/// the server cannot host a council.
void run(Setup setup, const std::string& store_address);

}  // namespace unsaid::bot
