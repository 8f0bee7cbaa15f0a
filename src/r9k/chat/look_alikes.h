#pragma once

#include <string>

namespace unsaid::r9k::chat {

/// In each word of `text` that has a Latin letter, replaces the letters of other scripts that look
/// like Latin ones. A part of the word between two signs is left alone if it is plainly foreign, as
/// in "USB-порт".
void replace_look_alikes(std::string& text);

}  // namespace unsaid::r9k::chat
