#include <fmt/format.h>

#include "outline.h"

namespace unsaid::describe {
namespace {

using Takes = Parameter::Takes;

constexpr std::string_view fish_frame = R"(# Generated from unsaid's definition of its flags.
function __unsaid_in
    set -l path unsaid
    for word in (commandline -opc)[2..]
        contains -- "$path $word" {}; and set path "$path $word"
    end
    test "$path" = "$argv[1]"
end

complete -c unsaid -f
{})";

std::string quoted(const std::string& text) {
  return "'" + replaced(replaced(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string switches_for(const Parameter& option) {
  std::string out;
  for (const std::string& flag : option.flags) {
    out += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
  }
  if (option.takes != Takes::nothing) out += option.takes == Takes::file ? " -rF" : " -x";
  if (option.takes == Takes::choice)
    out += fmt::format(" -a '{}'", fmt::join(option.option.choices, " "));
  return out;
}

}  // namespace

std::string fish_completion(Pages pages) {
  std::vector<std::string> paths;
  std::string rules;
  for (const Page& page : pages) {
    paths.push_back(quoted(page.path));
    const std::string start = fmt::format("complete -c unsaid -n \"__unsaid_in {}\"", paths.back());
    for (const cli::Command& subcommand : page.command->subcommands) {
      rules += fmt::format("{} -a {} -d {}\n", start, subcommand.name, quoted(subcommand.summary));
    }
    for (const Parameter& option : page.options) {
      rules += fmt::format("{}{} -d {}\n", start, switches_for(option), quoted(option.option.help));
    }
    if (!page.positionals.empty() && page.positionals.front().takes == Takes::file)
      rules += start + " -F\n";
  }
  return fmt::format(fish_frame, fmt::join(paths, " "), rules);
}

}  // namespace unsaid::describe
