#pragma once

#include "r9k/messages.h"

namespace unsaid::r9k::chat {

/// Widens `part` of some folded messages as far as the nearest spaces or line breaks.
inline Span word_around(const text::Buffer<char>& text, Span part) {
  const auto in_word = [](char c) { return static_cast<unsigned char>(c) > ' '; };
  while (part.begin > 0 && in_word(text[part.begin - 1])) --part.begin;
  while (in_word(text[part.end])) ++part.end;
  return part;
}

}  // namespace unsaid::r9k::chat
