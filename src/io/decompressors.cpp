#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

#include <fmt/core.h>

#include "io/decoder.h"

namespace unsaid::io {
namespace {

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder() {
    constexpr int gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream_); }

  void decode(std::string_view& in, text::Buffer<char>& out) override {
    if (!in_member_) {
      // Zeros after a member are padding, which gzip itself ignores.
      in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
      if (in.empty()) return;
      inflateReset(&stream_);
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out.extend(step_size));
    stream_.avail_out = step_size;
    const int status = inflate(&stream_, Z_SYNC_FLUSH);
    in.remove_prefix(in.size() - stream_.avail_in);
    out.resize(out.size() - stream_.avail_out);

    in_member_ = status != Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR) return;
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    throw Damage(
        fmt::format("the gzip data is damaged ({})", stream_.msg ? stream_.msg : zError(status)));
  }

  void finish(std::string_view /*rest*/) const override {
    if (in_member_) throw Damage("the gzip data is cut short");
  }

 private:
  z_stream stream_{};
  bool in_member_ = false;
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

std::unique_ptr<Decoder> zstd_decoder() {
  return std::make_unique<ZstdDecoder>();
}

}  // namespace unsaid::io
