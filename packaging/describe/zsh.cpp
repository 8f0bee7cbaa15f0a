#include <fmt/format.h>

#include "outline.h"

namespace unsaid::describe {
namespace {

using Takes = Parameter::Takes;

std::string function_of(const std::string& path) {
  return "_" + replaced(path, " ", "_");
}

std::string escaped(std::string text) {
  for (const std::string_view special : {"\\", "[", "]", ":"}) {
    text = replaced(std::move(text), special, fmt::format("\\{}", special));
  }
  return text;
}

/// The end of a specification for _arguments: what the value is called, and what to offer.
std::string value_of(const Parameter& parameter) {
  if (parameter.takes == Takes::nothing) return "";
  std::string action = parameter.takes == Takes::file ? "_files" : " ";
  if (parameter.takes == Takes::choice) {
    action = fmt::format("({})", fmt::join(parameter.option.choices, " "));
  }
  return fmt::format(":{}:{}", escaped(parameter.value), action);
}

std::string function_for(const Page& page) {
  std::vector<std::string> specifications;
  for (const Parameter& option : page.options) {
    for (const std::string& flag : option.flags) {
      const bool joins = option.takes != Takes::nothing && flag.starts_with("--");
      specifications.push_back(shell_quoted(fmt::format(
          "{}{}[{}]{}", flag, joins ? "=" : "", escaped(option.option.help), value_of(option))));
    }
  }
  for (const Parameter& positional : page.positionals) {
    specifications.push_back(shell_quoted((positional.repeats ? "*" : "") + value_of(positional)));
  }
  std::string body = fmt::format("  _arguments \\\n    {}", fmt::join(specifications, " \\\n    "));
  if (!page.command->subcommands.empty()) {
    std::string commands;
    for (const cli::Command& subcommand : page.command->subcommands) {
      commands += fmt::format("    {}\n", shell_quoted(subcommand.name + ":" + subcommand.summary));
    }
    body = fmt::format(R"(  local context state state_descr line commands=(
{0}  )
  local -A opt_args
{1} ': :->command' '*:: :->rest'
  case $state in
    command) _describe command commands ;;
    rest) (($+functions[{2}_$words[1]])) && {2}_$words[1] ;;
  esac)",
                       commands, body, function_of(page.path));
  }
  return fmt::format("{}() {{\n{}\n}}\n\n", function_of(page.path), body);
}

}  // namespace

std::string zsh_completion(Pages pages) {
  std::string out = "#compdef unsaid\n# Generated from unsaid's definition of its flags.\n\n";
  for (const Page& page : pages) out += function_for(page);
  return out + "_unsaid \"$@\"\n";
}

}  // namespace unsaid::describe
