#include <fmt/format.h>

#include "outline.h"

namespace unsaid::describe {
namespace {

using Takes = Parameter::Takes;

constexpr std::string_view bash_frame = R"sh(# Generated from unsaid's definition of its flags.
_unsaid() {{
  local command=unsaid word words='' current=$2 previous=$3
  if [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in
      {}) command+=" $word" ;;
    esac
  done
  case "$command/$previous/$current" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -F _unsaid unsaid
)sh";

std::string action_for(const Parameter& parameter) {
  if (parameter.takes == Takes::file) return "compopt -o default";
  return fmt::format("words='{}'", fmt::join(parameter.option.choices, " "));
}

}  // namespace

std::string bash_completion(Pages pages) {
  std::vector<std::string> paths;
  std::string cases;
  for (const Page& page : pages) {
    paths.push_back(shell_quoted(page.path));
    std::vector<std::string> flags;
    for (const Parameter& option : page.options) {
      for (const std::string& flag : option.flags) {
        flags.push_back(flag);
        if (option.takes == Takes::nothing) continue;
        cases += fmt::format("    '{}/{}/'*) {} ;;\n", page.path, flag, action_for(option));
      }
    }
    cases += fmt::format("    '{}/'*/-*) words='{}' ;;\n", page.path, fmt::join(flags, " "));

    Parameter rest = page.positionals.empty() ? Parameter() : page.positionals.front();
    for (const cli::Command& subcommand : page.command->subcommands) {
      rest.option.choices.push_back(subcommand.name);
    }
    cases += fmt::format("    '{}/'*) {} ;;\n", page.path, action_for(rest));
  }
  return fmt::format(bash_frame, fmt::join(paths, " | "), cases);
}

}  // namespace unsaid::describe
