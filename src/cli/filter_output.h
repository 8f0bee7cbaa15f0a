// The forms of filter's output. Each appends a piece's share of it.
#pragma once

#include "replay/piece.h"
#include "text/buffer.h"

namespace unsaid::cli {

/// The lines as they were read, less the blocked ones; or with `invert`, only those.
void append_lines(const replay::Piece& piece, bool invert, text::Buffer<char>& out);

/// "keep" or "block" for each message.
void append_verdicts(const replay::Piece& piece, text::Buffer<char>& out);

/// One JSON object for each message; or with `invert`, for each blocked one.
void append_json(const replay::Piece& piece, bool invert, text::Buffer<char>& out);

}  // namespace unsaid::cli
