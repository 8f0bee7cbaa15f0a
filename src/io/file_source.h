#pragma once

#include <memory>
#include <string>

#include "io/source.h"

namespace unsaid::io {

/// Opens a file, or stdin for "-", for its bytes as they are. Throws InputError if it cannot.
std::unique_ptr<Source> open_file(const std::string& path);

}  // namespace unsaid::io
