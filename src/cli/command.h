#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace unsaid::cli {

/// The one definition of a flag or a positional argument.
struct Option {
  /// Where the value goes. It is left alone if the option is not given.
  using Target = std::variant<bool*, std::string*, std::optional<std::string>*,
                              std::vector<std::string>*, std::optional<std::uint64_t>*>;

  std::string names;       ///< "--json" or "-o,--output"; without dashes, a positional argument.
  std::string value_name;  ///< "FILE", as in "--nicks FILE".
  std::string help;
  Target target;
  std::vector<std::string> choices;  ///< If any, the only values allowed.
  std::uint64_t least = 0;           ///< The range of a number.
  std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  bool required = false;
  std::vector<std::string> excludes;  ///< Earlier options that cannot be given with this one.
};

/// A command as plain data, so that only parser.cpp has to compile CLI11.
struct Command {  // NOLINT(misc-no-recursion): a tree.
  std::string name;
  std::string summary;
  std::string footer;  ///< Examples and notes, shown under the options.
  std::vector<Option> options;
  std::vector<Command> subcommands;

  /// Does the work, and owns the options' targets. Throws text::InputError for exit status 2, and
  /// anything else for 1. Empty if there are subcommands.
  std::function<void()> run;
};

}  // namespace unsaid::cli
