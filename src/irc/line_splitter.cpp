#include "irc/line_splitter.h"

#include <utility>

#include "irc/message.h"

namespace unsaid::irc {

std::optional<LineSplitter::Line> LineSplitter::take(std::string_view& piece) {
  const std::size_t size = piece.size();
  std::string_view line = take_field(piece, '\n');
  const bool ends = line.size() < size;
  if (!ends || !unfinished_.empty()) {
    // Room for a CR, and for one more byte to show that the line is too long.
    unfinished_ += line.substr(0, limit_ + 2 - unfinished_.size());
    if (!ends) return std::nullopt;
    finished_ = std::exchange(unfinished_, {});
    line = finished_;
  }
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line.size() > limit_ ? Line{.too_long = true} : Line{.text = line};
}

}  // namespace unsaid::irc
