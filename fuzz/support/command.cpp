#include "support/command.h"

#include <unistd.h>

#include "cli/parser.h"
#include "support/harness.h"
#include "support/memory_file.h"
#include "text/input_error.h"

namespace unsaid::fuzz {

std::optional<std::string> run_command(const cli::Command& command, std::vector<const char*> flags,
                                       std::string_view input) {
  const MemoryFile in(input);
  const MemoryFile out;
  require(::dup2(out.descriptor(), STDOUT_FILENO) >= 0, "stdout can be redirected");
  const std::string path = in.path();
  flags.insert(flags.begin(), {"unsaid", path.c_str()});
  try {
    cli::parse_and_run(command, static_cast<int>(flags.size()), flags.data());
  } catch (const text::InputError& error) {
    require(std::string_view(error.what()).starts_with(path), "a refusal names the file");
    return std::nullopt;
  }
  return out.content();
}

bool is_plain_file(std::string_view input) {
  if (input.find_first_of(std::string_view("\0\r", 2)) != std::string_view::npos) return false;
  constexpr std::string_view starts_no_signature = "0123456789 \n[{<=-";
  return input.empty() || starts_no_signature.find(input.front()) != std::string_view::npos;
}

void check_batch(const cli::Command& command, std::string_view input,
                 std::optional<std::string> (*reference)(std::string_view)) {
  const std::optional<std::string> answer = run_command(command, {}, input);
  if (!is_plain_file(input)) return;
  require_equal(answer.value_or("(refused)"), reference(input).value_or("(refused)"),
                "the answer is the reference's");
}

}  // namespace unsaid::fuzz
