#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/files.h"

namespace unsaid::test {

/// A tmpfs of 2 MiB that only this process and its children see. To mount it without privileges,
/// the process enters a user and a mount namespace for good, and must have only one thread.
class SmallDisk {
 public:
  /// The system does not let this user mount one.
  struct Forbidden : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  SmallDisk();
  SmallDisk(const SmallDisk&) = delete;
  SmallDisk& operator=(const SmallDisk&) = delete;
  ~SmallDisk();

  std::string path(std::string_view name) const { return mount_point_.path(name); }

  /// Takes up all the free room but `spare` bytes.
  void fill(std::size_t spare = 0) const;

  /// Gives back what `fill` took.
  void make_room() const;

 private:
  Scratch mount_point_;
};

}  // namespace unsaid::test
