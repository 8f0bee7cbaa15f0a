#pragma once

#include <string>

namespace unsaid::r9k::chat {

/// Gives each word of `text` that mixes scripts one script: Cyrillic or Greek if it is plainly such
/// a word with Latin look-alikes in it, and otherwise Latin. A part of the word between two signs
/// is left alone if it is plainly foreign, as in "USB-порт", and so is the path of a link.
void replace_look_alikes(std::string& text);

}  // namespace unsaid::r9k::chat
