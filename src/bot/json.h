#pragma once

#include <string>

#include "guard/reply.h"

namespace unsaid::bot {

// Each is one JSON object on one line, which is also safe to show in a terminal.
std::string to_json(const guard::Row& row);
std::string to_json(const guard::Reply& reply);

}  // namespace unsaid::bot
