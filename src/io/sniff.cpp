#include "io/sniff.h"

#include <algorithm>
#include <array>

#include "text/input_error.h"
#include "text/utf8.h"

namespace unsaid::io {
namespace {

using namespace std::string_view_literals;

using MakeDecoder = std::unique_ptr<Decoder> (*)();

bool has_at(std::string_view head, std::size_t offset, std::string_view signature) {
  return head.size() > offset && head.substr(offset).starts_with(signature);
}

/// The lzma format has no signature. It starts with settings, which are nearly always the same, and
/// then has the text's size, which xz leaves unknown.
bool is_lzma(std::string_view head) {
  return head.starts_with("\x5D\0\0"sv) ||
         (has_at(head, 1, "\0"sv) && has_at(head, 5, "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"));
}

/// The decoder for a compressed stream, or null.
MakeDecoder decompressor_for(std::string_view head) {
  if (head.starts_with("\x1F\x8B")) return gzip_decoder;
  // pzstd starts with a skippable frame.
  if (head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("\x50\x2A\x4D\x18")) {
    return zstd_decoder;
  }
  // "BZh" could be text, so the mark of a block or of the end must follow.
  if (head.starts_with("BZh") && (has_at(head, 4, "1AY&SY") || has_at(head, 4, "\x17rE8P\x90"))) {
    return bzip2_decoder;
  }
  const bool is_xz = head.starts_with("\xFD\x37zXZ\0"sv) || head.starts_with("LZIP\x01");
  return is_xz || is_lzma(head) ? xz_decoder : nullptr;
}

bool has_utf16_bom(std::string_view head) {
  return head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
}

struct Refusal {
  std::string_view signature;
  std::size_t offset;
  std::string_view reason;
};

constexpr std::string_view utf32_reason = "is UTF-32; pipe it through iconv -f UTF-32 -t UTF-8";
constexpr std::array<Refusal, 8> refusals{{
    {"\x1F\x9D", 0, "is compressed with compress; pipe it through zcat"},
    {"Rar!\x1A\x07", 0, "is a rar archive; unpack it first"},
    {"\x04\x22\x4D\x18", 0, "is compressed with lz4; pipe it through lz4cat"},
    {"PK\x03\x04", 0, "is a zip archive; unpack it first"},
    {"7z\xBC\xAF\x27\x1C", 0, "is a 7z archive; unpack it first"},
    {"\0ustar"sv, 256, "is a tar archive; unpack it first"},
    {"\xFF\xFE\0\0"sv, 0, utf32_reason},
    {"\0\0\xFE\xFF"sv, 0, utf32_reason},
}};

/// In UTF-16 each line feed has a zero on one side, whatever the script. `zero` is 0 or 1: which
/// byte of a unit that is.
bool looks_wide(std::string_view head, std::size_t zero) {
  std::size_t ascii = 0;
  std::size_t line_feeds = 0;
  for (std::size_t at = 0; at + 1 < head.size(); at += 2) {
    const char other = head[at + 1 - zero];
    if (head[at + zero] != '\0' || other == '\0' || !text::is_ascii(other)) continue;
    ++ascii;
    if (other == '\n') ++line_feeds;
  }
  const auto narrow_line_feeds = static_cast<std::size_t>(std::ranges::count(head, '\n'));
  if (ascii < 2) return false;
  return narrow_line_feeds == 0 ? 5 * ascii > head.size() : 2 * line_feeds > narrow_line_feeds;
}

}  // namespace

bool is_enough_to_sniff(std::string_view head) {
  if (head.size() >= head_limit || head.find('\n') != std::string_view::npos) return true;
  return head.size() >= 4 && (decompressor_for(head) != nullptr || has_utf16_bom(head));
}

std::unique_ptr<Decoder> sniff_compression(std::string_view head, std::string_view /*name*/) {
  const MakeDecoder make = decompressor_for(head);
  return make != nullptr ? make() : nullptr;
}

std::unique_ptr<Decoder> sniff_encoding(std::string_view head, std::string_view name) {
  for (const auto& [signature, offset, reason] : refusals) {
    if (has_at(head, offset, signature)) throw text::InputError(name, reason);
  }
  if (decompressor_for(head) != nullptr) {
    throw text::InputError(name, "is compressed twice; unpack it once first");
  }
  if (has_utf16_bom(head)) return utf16_decoder();
  if (head.find('\0') != std::string_view::npos && (looks_wide(head, 0) || looks_wide(head, 1))) {
    throw text::InputError(
        name, "looks like UTF-16 or UTF-32 without a BOM; convert it to UTF-8 with iconv");
  }
  return nullptr;
}

std::unique_ptr<Decoder> sniff_line_ends(std::string_view head, std::string_view /*name*/) {
  // Where lines end in LF, a CR is text: else a user could start a line of the log with one.
  if (head.empty() || head.find('\n') != std::string_view::npos) return nullptr;
  return head.find('\r') < head.size() - 1 ? carriage_return_decoder() : nullptr;
}

}  // namespace unsaid::io
