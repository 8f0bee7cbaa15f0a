#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "logs/entry.h"
#include "logs/format.h"
#include "moderation/screen.h"
#include "r9k/batch.h"
#include "replay/channel.h"

namespace unsaid::replay {

struct Message {
  std::uint32_t line;  ///< Its index among the piece's lines.
  Channel* channel;
  Time time;  ///< By the log's clock, or else when it was read.
  bool timed;
  bool dated;  ///< If it is timed but not dated, the log's first day counts as 1 January 1970.
  bool signed_and_timed;  ///< The log says who sent it, and at what time of day.
  bool has_text;          ///< If not, as for a picture, the history never sees it.
  bool restates;          ///< It is an edit with a text that the message has had before.

  /// Whether it is a known person's act at a known time, which can make a flood or earn a strike.
  bool is_countable() const { return signed_and_timed && has_text && !restates; }
};

/// Some lines of one file, and all that has been made of them.
struct Piece {
  explicit Piece(Rules rules) : batch(rules) {}

  /// A line exactly as it was read, with its line break if it has one.
  std::string_view raw_line(std::size_t index) const {
    const std::size_t end = index + 1 < lines.size() ? lines.spans[index + 1].begin : raw_size;
    return lines.text.view().substr(0, end).substr(lines.spans[index].begin);
  }

  std::size_t worker = 0;  ///< Which thread has it, counting from 0.
  std::string_view file;
  logs::Format format = logs::Format::plain;
  std::uint64_t first_line = 0;  ///< The number in its file of the first line.
  std::uint64_t position = 0;    ///< The bytes taken from the file so far.
  std::size_t raw_size = 0;

  // One for each line.
  r9k::Messages lines;
  text::Buffer<logs::Entry> entries;

  // One for each line that is a message.
  text::Buffer<Message> messages;
  r9k::Batch batch;
  std::span<Line> fingerprints;
  text::Buffer<Verdict> repeats;  ///< What the history said, before the policy.
  text::Buffer<moderation::Reason> reasons;
};

}  // namespace unsaid::replay
