#pragma once

#include <functional>

#include "council/frames.h"

namespace unsaid::council {

/// Sends a frame to another member. It is lost if their link is down, or if that is we.
using Post = std::function<void(Id to, const Frame&)>;

}  // namespace unsaid::council
