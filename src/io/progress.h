#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>

namespace unsaid::io {

/// One line on stderr that says how a long run is going. It shows only on a terminal, and only
/// after half a second. Any thread may use it.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  /// Shows what `describe` returns, if it is time for an update.
  void show(const std::function<std::string()>& describe);

  /// Takes the line off the screen, to make way for other output.
  void erase();

 private:
  std::mutex mutex_;
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_update_;
};

}  // namespace unsaid::io
