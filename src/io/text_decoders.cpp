#include <string>
#include <utility>

#include <unicode/utf16.h>

#include "io/decoder.h"
#include "text/utf8.h"

namespace unsaid::io {
namespace {

class Utf16Decoder final : public Decoder {
 public:
  void decode(std::string_view& in, text::Buffer<char>& out) override {
    if (!std::exchange(has_begun_, true)) {
      is_big_endian_ = in.starts_with('\xFE');
      in.remove_prefix(2);
    }
    std::string utf8;
    while (in.size() >= 2) {
      char32_t character = first_unit(in);
      if (U16_IS_LEAD(character) && in.size() < 4) break;
      in.remove_prefix(2);
      if (U16_IS_LEAD(character) && U16_IS_TRAIL(first_unit(in))) {
        character = static_cast<char32_t>(U16_GET_SUPPLEMENTARY(character, first_unit(in)));
        in.remove_prefix(2);
      }
      // Programs that cut long messages leave half pairs behind. That spoils no other text.
      text::append_character(utf8, U16_IS_SURROGATE(character) ? U'\uFFFD' : character);
    }
    out.append(utf8);
  }

  void finish(std::string_view rest) const override {
    if (!rest.empty()) throw Damage("the UTF-16 text is cut short inside a character");
  }

 private:
  char32_t first_unit(std::string_view bytes) const {
    const char32_t first = static_cast<unsigned char>(bytes[0]);
    const char32_t second = static_cast<unsigned char>(bytes[1]);
    return is_big_endian_ ? first << 8 | second : second << 8 | first;
  }

  bool has_begun_ = false;
  bool is_big_endian_ = false;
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
