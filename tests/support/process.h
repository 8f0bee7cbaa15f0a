#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "io/descriptor.h"

namespace unsaid::test {

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
};

/// A running program with pipes for its standard streams. It is killed if it is not finished.
/// Any wait throws after two minutes of silence.
class Process {
 public:
  /// The first argument is the program, which is looked for on PATH.
  explicit Process(std::vector<std::string> arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Sends `input` and leaves stdin open.
  void send(std::string_view input);

  /// Waits for the next line of stdout, and returns it without its LF.
  std::string read_line();

  /// Stops reading stdout, as `head` does.
  void close_stdout();

  void signal(int number) const;

  /// Waits for the program to end by itself, with stdin still open.
  Outcome wait();

  /// Closes stdin, then waits.
  Outcome finish();

 private:
  /// Waits for one of the pipes, and moves what it can.
  void exchange(std::string_view& input);

  pid_t id_ = -1;
  io::Descriptor in_;
  io::Descriptor out_;
  io::Descriptor err_;
  Outcome outcome_;
};

/// The path of the executable under test.
std::string unsaid_path();

/// Runs a program to its end.
Outcome run(std::vector<std::string> arguments, std::string_view input = "");

/// Runs the executable under test to its end.
Outcome run_unsaid(std::vector<std::string> arguments, std::string_view input = "");

}  // namespace unsaid::test
