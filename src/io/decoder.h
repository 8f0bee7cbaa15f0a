#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string_view>

#include "text/buffer.h"

namespace unsaid::io {

/// Turns one stream of bytes into another, a piece at a time. It does no I/O.
class Decoder {
 public:
  /// Why the stream cannot be decoded any further.
  class Damage : public std::runtime_error {
   public:
    using std::runtime_error::runtime_error;
  };

  /// How much a decompressor adds in one step, however well its input was compressed.
  static constexpr std::size_t step_size = std::size_t{128} << 10;

  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Takes bytes from the front of `in` and adds to `out`; if it does neither, it needs more input.
  /// When it throws Damage, `out` has all that came before.
  virtual void decode(std::string_view& in, text::Buffer<char>& out) = 0;

  /// Throws Damage if the stream cannot end here. `rest` is the input that `decode` has left.
  virtual void finish(std::string_view rest) const = 0;
};

/// Each reads any number of streams in a row, as `cat a.gz b.gz` makes.
std::unique_ptr<Decoder> gzip_decoder();
std::unique_ptr<Decoder> bzip2_decoder();
std::unique_ptr<Decoder> xz_decoder();  ///< Also for the lzma and lzip formats.
std::unique_ptr<Decoder> zstd_decoder();

/// From UTF-16 that starts with a BOM, to UTF-8 without one.
std::unique_ptr<Decoder> utf16_decoder();

/// From lines that end in CR to lines that end in LF.
std::unique_ptr<Decoder> carriage_return_decoder();

}  // namespace unsaid::io
