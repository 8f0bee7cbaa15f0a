// The tree of commands, flattened for the writers of man pages and completions.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace unsaid::describe {

struct Parameter {
  /// What a shell can offer for its value.
  enum class Takes : std::uint8_t { nothing, choice, file, other };

  std::vector<std::string> flags;  ///< Such as "-o" and "--output". None if it is positional.
  std::string value;               ///< Such as "FILE" or "strict|chat".
  Takes takes = Takes::nothing;
  bool repeats = false;
  cli::Option option;
};

struct Page {
  std::string path;  ///< Such as "unsaid batch r9k".
  const cli::Command* command;
  std::vector<Parameter> positionals;
  std::vector<Parameter> options;
};

using Pages = std::span<const Page>;

/// A page for `root` and for each command below it, parents first. `root` must outlive them.
std::vector<Page> outline(const cli::Command& root);

std::string replaced(std::string text, std::string_view from, std::string_view to);

/// In single quotes, for bash or zsh.
std::string shell_quoted(const std::string& text);

// Each of these has a file of its own.
std::string man_page(const Page& page, Pages all);
std::string bash_completion(Pages pages);
std::string fish_completion(Pages pages);
std::string zsh_completion(Pages pages);

}  // namespace unsaid::describe
