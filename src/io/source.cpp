#include "io/source.h"

#include <array>

#include "io/decoding_source.h"
#include "io/file_source.h"
#include "text/input_error.h"
#include "text/printable.h"

namespace unsaid::io {

std::unique_ptr<Source> open_text(const std::string& path) {
  std::unique_ptr<Source> source = open_file(path);
  for (const Sniffer sniff : {sniff_compression, sniff_encoding, sniff_line_ends}) {
    source = decoded(std::move(source), sniff);
  }
  return source;
}

std::string read_all(Source& source, std::size_t limit) {
  std::string all;
  std::array<char, std::size_t{64} << 10> piece{};
  while (const std::size_t size = source.read(piece)) {
    if (size > limit - all.size()) {
      throw text::InputError(source.name(),
                             "larger than the limit of " + text::counted(limit, "byte"));
    }
    all.append(piece.data(), size);
  }
  return all;
}

}  // namespace unsaid::io
