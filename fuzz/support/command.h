#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace unsaid::fuzz {

/// Runs a command in this process, on a file that holds `input`. Returns its output, or nothing if
/// it refuses the input, which it must do by naming the file.
std::optional<std::string> run_command(const cli::Command& command, std::vector<const char*> flags,
                                       std::string_view input);

/// Whether a file is read as it stands: with no packing, encoding or line ends to undo.
bool is_plain_file(std::string_view input);

/// Runs a batch command. Given a plain file, it must answer, or refuse, as `reference` does.
void check_batch(const cli::Command& command, std::string_view input,
                 std::optional<std::string> (*reference)(std::string_view));

}  // namespace unsaid::fuzz
