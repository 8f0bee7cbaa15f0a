#include "io/paths.h"

#include <algorithm>
#include <filesystem>

#include "text/input_error.h"

namespace unsaid::io {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_below(const std::string& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.push_back(entry->path());
    }
  }
  if (files.empty()) throw text::InputError(folder, "this folder holds no files");
  std::ranges::sort(files);
  return files;
}

}  // namespace

InputFiles list_inputs(std::span<const std::string> arguments) try {
  if (arguments.empty()) return {{"-"}, std::nullopt};
  InputFiles inputs{{}, 0};
  for (const std::string& argument : arguments) {
    if (argument != "-" && fs::is_directory(argument)) {
      for (const fs::path& file : files_below(argument)) inputs.paths.push_back(file);
    } else {
      inputs.paths.push_back(argument);
    }
  }
  for (const std::string& path : inputs.paths) {
    if (path == "-" || fs::is_other(path)) {
      inputs.total_size.reset();
    } else if (const std::uint64_t size = fs::file_size(path); inputs.total_size) {
      *inputs.total_size += size;
    }
  }
  return inputs;
} catch (const fs::filesystem_error& error) {
  throw text::InputError(error.path1().string(), "cannot open: " + error.code().message());
}

}  // namespace unsaid::io
