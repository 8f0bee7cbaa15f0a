#pragma once

#include <cstddef>

#include "cli/command.h"
#include "io/pipeline.h"

namespace unsaid::cli {

/// The --threads flag.
struct Threads {
  std::optional<std::uint64_t> given;

  Option option() {
    return {.names = "--threads",
            .value_name = "N",
            .help = "Threads to use; by default one a core, up to 4. The output is the same",
            .target = &given,
            .least = 1,
            .most = io::most_threads};
  }

  std::size_t count() const { return given.value_or(io::default_threads()); }
};

}  // namespace unsaid::cli
