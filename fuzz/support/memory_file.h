#pragma once

#include <string>
#include <string_view>

#include "io/descriptor.h"

namespace unsaid::fuzz {

/// A regular file that has a path and never reaches a disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content = "");

  int descriptor() const { return file_.get(); }
  std::string path() const;
  std::string content() const;

 private:
  io::Descriptor file_;
};

}  // namespace unsaid::fuzz
