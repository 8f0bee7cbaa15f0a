#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>
#include <span>
#include <string>

#include "cli/commands.h"
#include "cli/parser.h"
#include "io/output.h"
#include "r9k/scan.h"
#include "text/input_error.h"

namespace {

/// UNSAID_SIMD forces an instruction set, to test it or to time it.
void choose_instruction_set() {
  using namespace unsaid;
  const char* const name = std::getenv("UNSAID_SIMD");
  if (name == nullptr || *name == '\0' || r9k::choose_scanner(name)) return;
  std::string supported;
  for (const r9k::Scanner* scanner : r9k::supported_scanners()) {
    supported.append(supported.empty() ? "" : ", ").append(scanner->name);
  }
  throw text::InputError("UNSAID_SIMD", "this processor runs only " + supported);
}

/// An error can quote a misplaced argument, which may be a store's URL with its password.
std::string without_logins(std::string message, std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    const std::size_t scheme = argument.find("redis");
    const std::size_t colon = argument.find(':', scheme);
    const std::size_t at_sign = argument.rfind('@');
    if (at_sign == std::string_view::npos || colon >= at_sign) continue;
    const std::string_view login = argument.substr(colon, at_sign + 1 - colon);
    constexpr std::string_view mask = "://...@";
    for (std::size_t at = 0; (at = message.find(login, at)) != std::string::npos;
         at += mask.size()) {
      message.replace(at, login.size(), mask);
    }
  }
  return message;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace unsaid;

  // A closed pipe and a file past its size limit become errors from write(), so that we clean up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    choose_instruction_set();
    cli::parse_and_run(cli::unsaid_command(), argc, argv);
    return 0;
  } catch (const io::ClosedPipe&) {
    return 0;
  } catch (const text::InputError& error) {
    io::tell_user(without_logins(error.what(), {argv, argv + argc}));
    return 2;
  } catch (const std::bad_alloc&) {
    io::write_stderr("unsaid: out of memory\n");
    return 1;
  } catch (const std::exception& error) {
    io::tell_user(without_logins(error.what(), {argv, argv + argc}));
    return 1;
  }
}
