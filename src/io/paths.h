#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace unsaid::io {

struct InputFiles {
  std::vector<std::string> paths;
  std::optional<std::uint64_t> total_size;  ///< Known only if all are regular files.
};

/// The files that arguments stand for: stdin if there are none, and for a folder all the files
/// below it in name order, hidden ones aside. Throws InputError for one that is missing, or for a
/// folder with no files, so that a typing mistake shows before any work is done.
InputFiles list_inputs(std::span<const std::string> arguments);

}  // namespace unsaid::io
