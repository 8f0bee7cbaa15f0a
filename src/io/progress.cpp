#include "io/progress.h"

#include <unistd.h>

#include "io/output.h"

namespace unsaid::io {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

Progress::Progress()
    : on_terminal_(::isatty(STDERR_FILENO) != 0),
      next_update_(steady_clock::now() + milliseconds(500)) {}

void Progress::show(const std::function<std::string()>& describe) {
  if (!on_terminal_) return;
  const std::scoped_lock lock(mutex_);
  if (steady_clock::now() < next_update_) return;
  next_update_ = steady_clock::now() + milliseconds(100);
  write_stderr("\r" + describe() + "\x1B[K");
  shown_ = true;
}

void Progress::erase() {
  const std::scoped_lock lock(mutex_);
  if (shown_) write_stderr("\r\x1B[K");
  shown_ = false;
}

}  // namespace unsaid::io
