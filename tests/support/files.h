#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace unsaid::test {

/// A folder that is removed, with all that it holds, at the end of the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(std::string_view name = "") const;

  /// Writes a file, and any folders on the way to it, and returns its path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::string root_;
};

std::string read_file(const std::string& path);

/// The path of a file of this project, such as "tests/data/completion.json".
std::string project_file(std::string_view relative);

/// The paths of the #ubuntu logs under $UNSAID_TEST_DATA in name order, or none if it is not set.
std::vector<std::string> ubuntu_logs();

/// `text`, whose lines end in LF, as other editors save it: with CRLF, a BOM, no last newline, and
/// all three.
std::vector<std::string> saved_other_ways(std::string_view text);

}  // namespace unsaid::test
