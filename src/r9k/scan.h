#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "r9k/messages.h"
#include "r9k/name_filter.h"
#include "unsaid/r9k.h"

namespace unsaid::r9k {

/// The vector code, as compiled for one instruction set. Every function is linear in its text.
struct Scanner {
  std::string_view name;

  /// Sets the spans to the text's lines, without their LF or CRLF. The text must end in LF.
  void (*split_lines)(Messages& messages);

  /// Appends the words within `range` that pass `filter`. A word is a longest run of the bytes that
  /// `rules` allow in a nickname, those above 0x7F included; `range` must not cut one.
  void (*find_words)(const text::Buffer<char>& text, Span range, Rules rules,
                     const NameFilter& filter, Spans& words);

  /// Sets `out` to the messages without the bytes of `cuts`, and with spaces collapsed and trimmed.
  /// A cut holds no space and lies within one message.
  void (*squeeze)(const Messages& in, std::span<const Span> cuts, Messages& out);

  /// If `range` is all printable ASCII, adds it to `out` in lower case and returns true.
  bool (*fold_ascii)(const text::Buffer<char>& text, Span range, Messages& out);

  /// Sets `places` to where each run of bytes begins that might make the chat rules shorten a word
  /// of folded text: a sign at its edge, the first of three equal letters, a byte above 0x7F.
  void (*find_untidy)(const text::Buffer<char>& text, text::Buffer<std::uint32_t>& places);
};

/// The scanners that this processor can run, the fastest first.
const std::vector<const Scanner*>& supported_scanners();

/// The one in use: the fastest, unless another was chosen.
const Scanner& scanner();

/// Chooses a supported scanner for the whole process, or returns false.
bool choose_scanner(std::string_view name);

}  // namespace unsaid::r9k
