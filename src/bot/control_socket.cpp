#include "bot/control_socket.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "text/input_error.h"

namespace unsaid::bot {
namespace {

namespace fs = std::filesystem;

/// Every way to spell a store's path gives the same file.
std::string beside(const std::string& store, std::string_view suffix) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(store, error);
  return fmt::format("{}{}", error ? store : real.string(), suffix);
}

[[noreturn]] void fail(const std::string& path, std::string_view action) {
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("{}: cannot {}", path, action));
}

/// Calls `bind` or `connect` on a new socket, and returns none if that fails.
io::Descriptor socket_at(const fs::path& path, int (*attach)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  std::string name = path;
  io::Descriptor folder;
  if (name.size() >= sizeof address.sun_path) {
    // An address holds only 107 bytes, so a deep folder is reached through a descriptor.
    folder = io::Descriptor(::open(path.parent_path().c_str(), O_PATH | O_CLOEXEC));
    name = fmt::format("/proc/self/fd/{}/{}", folder.get(), path.filename().string());
  }
  if (name.size() >= sizeof address.sun_path) {
    throw text::InputError(path.string(), "the name is too long for a socket; shorten the store's");
  }
  name.copy(address.sun_path, name.size());
  io::Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (socket.get() < 0 ||
      attach(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return {};
  }
  return socket;
}

}  // namespace

ControlSocket::ControlSocket(const std::string& store) : path_(beside(store, ".sock")) {
  // Not the store itself: to close any descriptor of that would drop SQLite's own locks.
  const std::string lock_path = beside(store, ".lock");
  lock_ =
      io::Descriptor(::open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
  if (!lock_) fail(lock_path, "open");
  if (::flock(lock_.get(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno != EWOULDBLOCK) fail(lock_path, "lock");
  throw std::runtime_error(store + ": another bot is running on this store");
}

ControlSocket::~ControlSocket() {
  std::error_code ignored;
  if (fs::is_socket(path_, ignored)) fs::remove(path_, ignored);
}

io::Descriptor ControlSocket::listen() const {
  if (fs::is_socket(path_)) fs::remove(path_);  // A bot that was killed left it.
  const mode_t usual = ::umask(0177);
  io::Descriptor socket = socket_at(path_, ::bind);
  ::umask(usual);
  if (!socket || ::listen(socket.get(), SOMAXCONN) != 0) fail(path_, "listen");
  return socket;
}

io::Descriptor connect_to_bot(const std::string& store) {
  const std::string path = beside(store, ".sock");
  io::Descriptor socket = socket_at(path, ::connect);
  if (socket) return socket;
  if (errno != ENOENT && errno != ECONNREFUSED) fail(path, "connect");
  throw std::runtime_error(store +
                           ": no bot is running on this store; start one with 'unsaid bot'");
}

std::optional<std::string> trusted_peer(const io::Descriptor& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return std::nullopt;
  if (peer.uid != 0 && peer.uid != ::geteuid()) return std::nullopt;
  const passwd* const user = ::getpwuid(peer.uid);
  return user == nullptr ? std::to_string(peer.uid) : user->pw_name;
}

}  // namespace unsaid::bot
