// Each format goes straight to its own library. libarchive would serve them all, but it does not
// check gzip's checksum, and it loses the lines before the end of a file that is cut short.

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include <fmt/core.h>

#include "io/decoder.h"

namespace unsaid::io {
namespace {

/// Drives a library whose `Stream` has zlib's pointers and counts for input and output.
template <class Stream>
class StreamDecoder : public Decoder {
 public:
  explicit StreamDecoder(std::string_view format) : format_(format) {}

  void decode(std::string_view& in, text::Buffer<char>& out) final {
    if (!in_stream_) {
      // Zeros after a stream are padding, which gzip and xz themselves ignore.
      if (has_begun_) in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
      if (in.empty()) return;
      has_begun_ = true;
      if (!restart(stream_)) throw std::bad_alloc();
    }
    // bzip2 only reads its input, but does not declare it const.
    stream_.next_in = reinterpret_cast<decltype(Stream::next_in)>(const_cast<char*>(in.data()));
    stream_.avail_in = static_cast<std::uint32_t>(in.size());
    stream_.next_out = reinterpret_cast<decltype(Stream::next_out)>(out.extend(step_size));
    stream_.avail_out = step_size;
    const int status = step(stream_);
    in.remove_prefix(in.size() - stream_.avail_in);
    out.resize(out.size() - stream_.avail_out);
    in_stream_ = !is_end(stream_, status);
  }

  void finish(std::string_view /*rest*/) const final {
    if (in_stream_) throw Damage(fmt::format("the {} data is cut short", format_));
  }

 protected:
  Stream& stream() { return stream_; }

  [[noreturn]] void fail(std::string_view cause) const {
    throw Damage(fmt::format("the {} data is damaged ({})", format_, cause));
  }

 private:
  /// Makes ready for a new stream, or returns false for want of memory.
  virtual bool restart(Stream& stream) = 0;

  /// Decodes what it can, and returns the library's status.
  virtual int step(Stream& stream) = 0;

  /// Whether a status marks the end of the stream. Throws if it is an error.
  virtual bool is_end(const Stream& stream, int status) const = 0;

  std::string_view format_;
  Stream stream_{};
  bool has_begun_ = false;
  bool in_stream_ = false;
};

class GzipDecoder final : public StreamDecoder<z_stream> {
 public:
  GzipDecoder() : StreamDecoder("gzip") {
    constexpr int gzip_header = 16;
    if (inflateInit2(&stream(), MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream()); }

 private:
  bool restart(z_stream& stream) override { return inflateReset(&stream) == Z_OK; }
  int step(z_stream& stream) override { return inflate(&stream, Z_SYNC_FLUSH); }

  bool is_end(const z_stream& stream, int status) const override {
    if (status == Z_OK || status == Z_BUF_ERROR) return false;
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_STREAM_END) fail(stream.msg != nullptr ? stream.msg : zError(status));
    return true;
  }
};

class Bzip2Decoder final : public StreamDecoder<bz_stream> {
 public:
  Bzip2Decoder() : StreamDecoder("bzip2") {}
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream()); }

 private:
  bool restart(bz_stream& stream) override {
    BZ2_bzDecompressEnd(&stream);
    return BZ2_bzDecompressInit(&stream, 0, 0) == BZ_OK;
  }
  int step(bz_stream& stream) override { return BZ2_bzDecompress(&stream); }

  bool is_end(const bz_stream& /*stream*/, int status) const override {
    if (status == BZ_OK) return false;
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status != BZ_STREAM_END) fail(status == BZ_DATA_ERROR_MAGIC ? "bad header" : "bad block");
    return true;
  }
};

class XzDecoder final : public StreamDecoder<lzma_stream> {
 public:
  XzDecoder() : StreamDecoder("xz or lzma") {}
  ~XzDecoder() override { lzma_end(&stream()); }

 private:
  static constexpr std::uint64_t dictionary_mib = 128;

  bool restart(lzma_stream& stream) override {
    // The decoder needs far less than a MiB besides its dictionary.
    return lzma_auto_decoder(&stream, (dictionary_mib + 1) << 20, 0) == LZMA_OK;
  }
  int step(lzma_stream& stream) override { return lzma_code(&stream, LZMA_RUN); }

  bool is_end(const lzma_stream& /*stream*/, int status) const override {
    if (status == LZMA_OK || status == LZMA_BUF_ERROR) return false;
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (status == LZMA_MEMLIMIT_ERROR) {
      throw Damage(fmt::format(
          "the xz or lzma dictionary is past the limit of {} MiB; pipe it through xzcat",
          dictionary_mib));
    }
    if (status != LZMA_STREAM_END) fail(status == LZMA_DATA_ERROR ? "bad block" : "bad header");
    return true;
  }
};

class ZstdDecoder final : public Decoder {
 public:
  ZstdDecoder() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, window_bits);
  }

  // A call that fails does not say what it wrote. So no call both takes input and gives output.
  void decode(std::string_view& in, text::Buffer<char>& out) override {
    if (drain(out) || in.empty()) return;
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer no_output{};
    run(input, no_output);
    in.remove_prefix(input.pos);
    drain(out);
  }

  void finish(std::string_view /*rest*/) const override {
    if (in_frame_) throw Damage("the zstd data is cut short");
  }

 private:
  static constexpr int window_bits = 27;

  /// Adds what zstd has decoded but not yet given, and says whether there was any.
  bool drain(text::Buffer<char>& out) {
    const std::size_t before = out.size();
    ZSTD_inBuffer no_input{};
    ZSTD_outBuffer output{out.extend(step_size), step_size, 0};
    out.resize(before);
    run(no_input, output);
    out.resize(before + output.pos);
    return output.pos > 0;
  }

  void run(ZSTD_inBuffer& input, ZSTD_outBuffer& output) {
    const std::size_t status = ZSTD_decompressStream(context_.get(), &output, &input);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
      throw Damage(
          fmt::format("the zstd window is past the limit of {} MiB; pipe it through "
                      "zstd -dc --long=31",
                      1 << (window_bits - 20)));
    }
    if (ZSTD_isError(status) != 0) {
      throw Damage(fmt::format("the zstd data is damaged ({})", ZSTD_getErrorName(status)));
    }
    if (input.pos > 0 || output.pos > 0) in_frame_ = status != 0;
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_;
  bool in_frame_ = false;
};

}  // namespace

std::unique_ptr<Decoder> gzip_decoder() {
  return std::make_unique<GzipDecoder>();
}

std::unique_ptr<Decoder> bzip2_decoder() {
  return std::make_unique<Bzip2Decoder>();
}

std::unique_ptr<Decoder> xz_decoder() {
  return std::make_unique<XzDecoder>();
}

std::unique_ptr<Decoder> zstd_decoder() {
  return std::make_unique<ZstdDecoder>();
}

}  // namespace unsaid::io
