#pragma once

#include <span>
#include <string>
#include <string_view>

namespace unsaid::report {

/// Where a page goes: a file that appears whole or not at all, or else a stream, such as a pipe or
/// "-" for stdout.
class PageFile {
 public:
  /// Throws text::InputError if `path` cannot be written, or is one of `inputs` under any name; "-"
  /// among them is stdin. It leaves nothing on disk, so a run that is killed leaves nothing either.
  PageFile(std::string path, std::span<const std::string> inputs);

  /// Throws std::system_error, and then a file that was there is unchanged.
  void write(std::string_view page) const;

 private:
  std::string path_;
  std::string target_;  // With links followed. Empty for a stream.
};

}  // namespace unsaid::report
