#include "cli/word_reader.h"

#include <algorithm>

#include <fmt/core.h>

#include "text/input_error.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::cli {
namespace {

constexpr std::size_t read_size = std::size_t{64} << 10;

/// The number of bytes before the first white space.
std::size_t word_length(std::string_view text) {
  // Without an early exit inside a block, the compiler can test the whole block at once.
  constexpr std::size_t block = 64;
  std::size_t length = 0;
  for (; length + block <= text.size(); length += block) {
    unsigned char least = 0xFF;
    for (const char byte : text.substr(length, block)) {
      least = std::min(least, static_cast<unsigned char>(byte));
    }
    if (least <= ' ') break;
  }
  while (length < text.size() && !text::is_space(text[length])) ++length;
  return length;
}

}  // namespace

WordReader::WordReader(const std::string& path) : source_(io::open_text(path)) {
  // A pipe may hand over a byte order mark in parts.
  while (joined_.size() < text::utf8_bom.size() && refill()) joined_ += unread_;
  buffer_.clear();
  buffer_.append(text::without_bom(joined_));
  unread_ = buffer_.view();
}

std::string_view WordReader::next(std::size_t longest) {
  peek();
  const std::string_view first = next_piece();
  if (!unread_.empty()) return first;

  joined_ = first;
  while (joined_.size() <= longest) {
    const std::string_view piece = next_piece();
    if (piece.empty()) break;
    joined_ += piece;
  }
  return joined_;
}

std::string_view WordReader::expect(std::string_view what) {
  const std::string_view word = next();
  if (word.empty()) refuse(fmt::format("the input ends before {}", what));
  return word;
}

std::uint64_t WordReader::expect_number(std::string_view what, std::uint64_t least,
                                        std::uint64_t most) {
  const std::string_view word = expect(what);
  const std::optional<std::uint64_t> number = text::parse_unsigned(word);
  if (!number || *number < least || *number > most) {
    refuse(fmt::format("expected {}, from {} to {}, not {}", what, text::with_commas(least),
                       text::with_commas(most), text::quote(word)));
  }
  return *number;
}

void WordReader::expect_end(std::string_view last) {
  const std::string_view word = next();
  if (!word.empty()) {
    refuse(fmt::format("expected nothing after {}, not {}", last, text::quote(word)));
  }
}

char WordReader::peek() {
  while (!unread_.empty() || refill()) {
    const char byte = unread_.front();
    if (!text::is_space(byte)) {
      word_line_ = line_;
      return byte;
    }
    if (byte == '\n') ++line_;
    unread_.remove_prefix(1);
  }
  return ' ';
}

std::string_view WordReader::next_piece() {
  if (unread_.empty()) refill();
  const std::string_view piece = unread_.substr(0, word_length(unread_));
  unread_.remove_prefix(piece.size());
  return piece;
}

void WordReader::refuse(std::string_view cause) const {
  throw text::InputError(source_->name(), word_line_, cause);
}

bool WordReader::refill() {
  buffer_.resize(read_size);
  const std::size_t size = ended_ ? 0 : source_->read({buffer_.data(), read_size});
  unread_ = {buffer_.data(), size};
  ended_ = size == 0;
  bytes_ += size;
  if (bytes_ > byte_limit) {
    word_line_ = line_;
    refuse(fmt::format("the input passes the limit of {} MiB", byte_limit >> 20));
  }
  return !ended_;
}

}  // namespace unsaid::cli
