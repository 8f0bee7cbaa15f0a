#include "support/memory_file.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/harness.h"

namespace unsaid::fuzz {

MemoryFile::MemoryFile(std::string_view content) : file_(::memfd_create("fuzz", MFD_CLOEXEC)) {
  require(::fchmod(descriptor(), 0600) == 0 &&
              ::write(descriptor(), content.data(), content.size()) == std::ssize(content),
          "a file in memory can be written");
}

std::string MemoryFile::path() const {
  return "/proc/self/fd/" + std::to_string(descriptor());
}

std::string MemoryFile::content() const {
  std::string bytes(static_cast<std::size_t>(::lseek(descriptor(), 0, SEEK_END)), '\0');
  require(::pread(descriptor(), bytes.data(), bytes.size(), 0) == std::ssize(bytes),
          "a file in memory can be read");
  return bytes;
}

}  // namespace unsaid::fuzz
