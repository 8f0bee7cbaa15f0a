#include "support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <stdexcept>

namespace unsaid::test {
namespace {

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
    reader = io::Descriptor(ends[0]);
    writer = io::Descriptor(ends[1]);
  }

  io::Descriptor reader;
  io::Descriptor writer;
};

void drain(io::Descriptor& from, std::string& into) {
  std::array<char, 65536> piece{};
  const ssize_t size = ::read(from.get(), piece.data(), piece.size());
  if (size > 0) {
    into.append(piece.data(), static_cast<std::size_t>(size));
  } else {
    from = {};
  }
}

}  // namespace

Process::Process(std::vector<std::string> arguments) {
  std::signal(SIGPIPE, SIG_IGN);
  Pipe in;
  Pipe out;
  Pipe err;
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, in.reader.get(), STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, out.writer.get(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, err.writer.get(), STDERR_FILENO);
  // The child must not inherit our ignoring of SIGPIPE.
  posix_spawnattr_t attributes;
  sigset_t defaults;
  ::sigfillset(&defaults);
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &defaults);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int error = ::posix_spawnp(&id_, argv[0], &actions, &attributes, argv.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + arguments[0]);

  in_ = std::move(in.writer);
  out_ = std::move(out.reader);
  err_ = std::move(err.reader);
  ::fcntl(in_.get(), F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  if (id_ < 0) return;
  signal(SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

void Process::exchange(std::string_view& input) {
  std::array<pollfd, 3> watched{{{input.empty() ? -1 : in_.get(), POLLOUT, 0},
                                 {out_.get(), POLLIN, 0},
                                 {err_.get(), POLLIN, 0}}};
  if (::poll(watched.data(), watched.size(), 120'000) == 0) {
    throw std::runtime_error("the program hangs; its stderr: " + outcome_.err);
  }
  if (watched[0].revents != 0) {
    const ssize_t size = ::write(in_.get(), input.data(), input.size());
    if (size >= 0) input.remove_prefix(static_cast<std::size_t>(size));
    if (size < 0 && errno == EPIPE) input = {};
  }
  if (watched[1].revents != 0) drain(out_, outcome_.out);
  if (watched[2].revents != 0) drain(err_, outcome_.err);
}

void Process::send(std::string_view input) {
  while (!input.empty()) exchange(input);
}

std::string Process::read_line() {
  std::string_view nothing;
  while (outcome_.out.find('\n') == std::string::npos) {
    if (!out_) throw std::runtime_error("stdout ended early; stderr: " + outcome_.err);
    exchange(nothing);
  }
  std::string line = outcome_.out.substr(0, outcome_.out.find('\n'));
  outcome_.out.erase(0, line.size() + 1);
  return line;
}

void Process::close_stdout() {
  out_ = {};
}

void Process::signal(int number) const {
  if (id_ > 0) ::kill(id_, number);
}

Outcome Process::wait() {
  std::string_view nothing;
  while (out_ || err_) exchange(nothing);
  int status = 0;
  ::waitpid(std::exchange(id_, -1), &status, 0);
  outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return std::move(outcome_);
}

Outcome Process::finish() {
  in_ = {};
  return wait();
}

std::string unsaid_path() {
  return UNSAID_EXECUTABLE;
}

Outcome run(std::vector<std::string> arguments, std::string_view input) {
  Process process(std::move(arguments));
  process.send(input);
  return process.finish();
}

Outcome run_unsaid(std::vector<std::string> arguments, std::string_view input) {
  arguments.insert(arguments.begin(), unsaid_path());
  return run(std::move(arguments), input);
}

}  // namespace unsaid::test
