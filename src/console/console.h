#pragma once

#include <optional>
#include <string>

namespace unsaid::console {

struct Options {
  std::string store;
  std::optional<std::string> command;
  bool json = false;
};

/// Runs `command`, or else each line of stdin, or else a prompt if that is a terminal. Except at
/// the prompt, the first command that fails ends the run: with text::InputError if it was wrong.
void run(const Options& options);

}  // namespace unsaid::console
