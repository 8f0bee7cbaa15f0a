#pragma once

#include <cstddef>
#include <string_view>

#include "completion/cursor.h"
#include "text/buffer.h"

namespace unsaid::completion {

/// Presses keys written as in the batch format: a to z, T for Tab, B for Backspace and E for Enter.
/// Each Enter appends a line to `answers`: the ID, or -1. Stops at any other byte, and returns the
/// number of keys pressed.
std::size_t press_keys(std::string_view keys, Cursor& cursor, text::Buffer<char>& answers);

}  // namespace unsaid::completion
