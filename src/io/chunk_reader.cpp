#include "io/chunk_reader.h"

#include <optional>

#include <fmt/core.h>

#include "text/lines.h"

namespace unsaid::io {
namespace {

bool has_lines(std::string_view text, std::size_t count) {
  for (std::size_t at = 0; count > 0; --count, ++at) {
    at = text.find('\n', at);
    if (at == std::string_view::npos) return false;
  }
  return true;
}

}  // namespace

LineTooLong::LineTooLong()
    : std::runtime_error(fmt::format("longer than the limit of {} MiB", line_limit >> 20)) {}

ChunkReader::ChunkReader(Source& source, std::size_t chunk_size)
    : source_(source), chunk_size_(chunk_size) {}

bool ChunkReader::next(text::Buffer<char>& chunk) {
  chunk.clear();
  chunk.append(pending_);
  std::size_t last_break = pending_.rfind('\n');
  while (last_break == std::string::npos && !ended_ && chunk.size() <= line_limit + 1) {
    const std::size_t before = chunk.size();
    const std::size_t size = source_.read({chunk.extend(chunk_size_), chunk_size_});
    chunk.resize(before + size);
    ended_ = size == 0;
    last_break = chunk.view().substr(before).rfind('\n');
    if (last_break != std::string::npos) last_break += before;
  }

  // Only the first line can have taken more than one read.
  std::string_view lines = chunk.view();
  if (lines.size() > line_limit && text::take_line(lines).size() > line_limit) throw LineTooLong();

  const std::size_t end = ended_ ? chunk.size() : last_break + 1;
  pending_ = chunk.view().substr(end);
  chunk.resize(end);
  return end > 0;
}

void ChunkReader::gather(std::size_t lines, std::chrono::milliseconds patience) {
  using Clock = std::chrono::steady_clock;
  std::optional<Clock::time_point> deadline;
  while (!ended_ && pending_.size() < chunk_size_ && !has_lines(pending_, lines)) {
    if (deadline) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline - Clock::now());
      if (left.count() <= 0 || !source_.wait(left)) return;
    }
    text::Buffer<char> more;
    try {
      more.resize(source_.read({more.extend(chunk_size_), chunk_size_}));
    } catch (const DamagedInput&) {
      return;  // `next` meets it again, after the lines before it.
    }
    pending_ += more.view();
    ended_ = more.empty();
    deadline = deadline.value_or(Clock::now() + patience);
  }
}

bool ChunkReader::next_line(std::string& line) {
  text::Buffer<char> chunk;
  if (!next(chunk)) return false;
  std::string_view rest = chunk.view();
  line = text::take_line(rest);
  pending_.insert(0, rest);
  return true;
}

}  // namespace unsaid::io
