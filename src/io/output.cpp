#include "io/output.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "text/printable.h"

namespace unsaid::io {
namespace {

/// Returns 0, or the error number.
int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = ::write(descriptor, bytes.data(), bytes.size());
    if (size >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(size));
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

}  // namespace

void write_stdout(std::string_view bytes) {
  const int error = write_all(STDOUT_FILENO, bytes);
  if (error == EPIPE) throw ClosedPipe();
  if (error != 0) throw std::system_error(error, std::generic_category(), "stdout: cannot write");
}

void write_stderr(std::string_view bytes) {
  write_all(STDERR_FILENO, bytes);
}

void tell_user(std::string_view message) {
  write_stderr("unsaid: " + text::printable(message) + "\n");
}

}  // namespace unsaid::io
