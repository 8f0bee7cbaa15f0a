#include <cstdint>
#include <new>
#include <string>
#include <utility>

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "io/decoder.h"

namespace unsaid::io {
namespace {

/// ICU turns half a surrogate pair, as programs that cut long messages leave, into U+FFFD.
class Utf16Decoder final : public Decoder {
 public:
  Utf16Decoder() {
    UErrorCode status = U_ZERO_ERROR;
    converter_.adoptInstead(ucnv_open("UTF-16", &status));
    if (U_FAILURE(status) != 0) throw std::bad_alloc();
  }

  void decode(std::string_view& in, text::Buffer<char>& out) override {
    if (in.empty()) return;
    // There is room for the units that were held over from the last call.
    units_.resize(in.size() / 2 + 4);
    char16_t* end = units_.data();
    const char* next = in.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(converter_.getAlias(), &end, units_.end(), &next, in.end(), nullptr, 0, &status);
    if (U_FAILURE(status) != 0) throw Damage("the UTF-16 text is damaged");
    in = {};
    std::string utf8;
    const auto count = static_cast<std::int32_t>(end - units_.data());
    out.append(icu::UnicodeString(units_.data(), count).toUTF8String(utf8));
  }

  void finish(std::string_view /*rest*/) const override {
    UErrorCode status = U_ZERO_ERROR;
    if (ucnv_toUCountPending(converter_.getAlias(), &status) > 0) {
      throw Damage("the UTF-16 text is cut short inside a character");
    }
  }

 private:
  icu::LocalUConverterPointer converter_;
  text::Buffer<char16_t> units_;
};

class CarriageReturnDecoder final : public Decoder {
 public:
  void decode(std::string_view& in, text::Buffer<char>& out) override {
    for (const char byte : std::exchange(in, {})) {
      if (byte != '\n' || previous_ != '\r') out.push_back(byte == '\r' ? '\n' : byte);
      previous_ = byte;
    }
  }

  void finish(std::string_view /*rest*/) const override {}

 private:
  char previous_ = '\0';
};

}  // namespace

std::unique_ptr<Decoder> utf16_decoder() {
  return std::make_unique<Utf16Decoder>();
}

std::unique_ptr<Decoder> carriage_return_decoder() {
  return std::make_unique<CarriageReturnDecoder>();
}

}  // namespace unsaid::io
