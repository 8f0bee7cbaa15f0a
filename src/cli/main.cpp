#include <csignal>
#include <exception>
#include <new>

#include "cli/commands.h"
#include "cli/parser.h"
#include "io/output.h"
#include "text/input_error.h"

int main(int argc, char** argv) {
  using namespace unsaid;

  // A closed pipe and a file past its size limit become errors from write(), so that we clean up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    cli::parse_and_run(cli::unsaid_command(), argc, argv);
    return 0;
  } catch (const io::ClosedPipe&) {
    return 0;
  } catch (const text::InputError& error) {
    io::tell_user(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    io::write_stderr("unsaid: out of memory\n");
    return 1;
  } catch (const std::exception& error) {
    io::tell_user(error.what());
    return 1;
  }
}
