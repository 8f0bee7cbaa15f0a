#pragma once

#include <memory>

#include "io/sniff.h"
#include "io/source.h"

namespace unsaid::io {

/// `source` through the decoder that `sniffer` picks on the first read. If it picks none, all but
/// the head goes straight to the reader's buffer.
std::unique_ptr<Source> decoded(std::unique_ptr<Source> source, Sniffer sniffer);

}  // namespace unsaid::io
