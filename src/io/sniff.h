// Tells from the first bytes of a stream, its head, how to decode it.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "io/decoder.h"

namespace unsaid::io {

inline constexpr std::size_t head_limit = std::size_t{64} << 10;

/// Whether there is no need to wait for more. One whole line is always enough.
bool is_enough_to_sniff(std::string_view head);

/// Returns the decoder that a stream needs, if any. Throws InputError, with `name`, for a stream
/// that could only be misread.
using Sniffer = std::unique_ptr<Decoder> (*)(std::string_view head, std::string_view name);

std::unique_ptr<Decoder> sniff_compression(std::string_view head, std::string_view name);
std::unique_ptr<Decoder> sniff_encoding(std::string_view head, std::string_view name);
std::unique_ptr<Decoder> sniff_line_ends(std::string_view head, std::string_view name);

}  // namespace unsaid::io
