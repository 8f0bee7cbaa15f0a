#pragma once

#include "r9k/messages.h"

namespace unsaid::r9k::chat {

/// For a byte of folded messages: a space, or the line break between two of them.
inline bool is_blank(char byte) {
  return static_cast<unsigned char>(byte) <= ' ';
}

/// Widens `part` of some folded messages as far as the nearest blanks.
inline Span word_around(const text::Buffer<char>& text, Span part) {
  while (part.begin > 0 && !is_blank(text[part.begin - 1])) --part.begin;
  while (!is_blank(text[part.end])) ++part.end;
  return part;
}

}  // namespace unsaid::r9k::chat
