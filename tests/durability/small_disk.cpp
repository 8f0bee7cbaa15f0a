#include "durability/small_disk.h"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <fmt/core.h>

namespace unsaid::test {
namespace {

namespace fs = std::filesystem;

void require(bool allowed, std::string_view step) {
  if (allowed) return;
  throw SmallDisk::Forbidden(
      fmt::format("cannot {}: {}", step, std::generic_category().message(errno)));
}

void tell_kernel(const std::string& path, const std::string& text) {
  require((std::ofstream(path) << text << std::flush).good(), "write " + path);
}

/// As `unshare --user --map-current-user --mount` does.
void enter_namespaces() {
  static bool entered = false;
  if (entered) return;
  const uid_t user = ::geteuid();
  const gid_t group = ::getegid();
  require(::unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0, "make a user and a mount namespace");
  tell_kernel("/proc/self/setgroups", "deny");
  tell_kernel("/proc/self/uid_map", fmt::format("{0} {0} 1", user));
  tell_kernel("/proc/self/gid_map", fmt::format("{0} {0} 1", group));
  entered = true;
}

}  // namespace

SmallDisk::SmallDisk() {
  enter_namespaces();
  require(::mount("none", path("").c_str(), "tmpfs", 0, "size=2m,mode=0700") == 0, "mount a tmpfs");
}

SmallDisk::~SmallDisk() {
  ::umount2(path("").c_str(), MNT_DETACH);
}

void SmallDisk::fill(std::size_t spare) const {
  const std::string ballast(fs::space(path("")).available - spare, 'x');
  std::ofstream(path("ballast"), std::ios::app) << ballast;
}

void SmallDisk::make_room() const {
  fs::remove(path("ballast"));
}

}  // namespace unsaid::test
