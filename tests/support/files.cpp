#include "support/files.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "text/lines.h"

namespace unsaid::test {

namespace fs = std::filesystem;

Scratch::Scratch() : root_(fs::temp_directory_path() / "unsaid-test-XXXXXX") {
  if (::mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot create " + root_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Scratch::path(std::string_view name) const {
  return fs::path(root_) / name;
}

std::string Scratch::write(std::string_view name, std::string_view content) const {
  const fs::path file = path(name);
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << content << std::flush)) {
    throw std::runtime_error("cannot write " + file.string());
  }
  return file;
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::string project_file(std::string_view relative) {
  return fs::path(UNSAID_SOURCE_DIR) / relative;
}

std::vector<std::string> ubuntu_logs() {
  const char* const data = std::getenv("UNSAID_TEST_DATA");
  if (data == nullptr) return {};
  std::vector<std::string> paths;
  for (const auto& entry : fs::directory_iterator(fs::path(data) / "ubuntu-irc")) {
    if (entry.path().string().ends_with(".raw.txt")) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<std::string> saved_other_ways(std::string_view text) {
  std::string crlf;
  for (const char c : text) {
    if (c == '\n') crlf += '\r';
    crlf += c;
  }
  const std::string bom(text::utf8_bom);
  return {crlf, bom + std::string(text), std::string(text.substr(0, text.size() - 1)),
          bom + crlf.substr(0, crlf.size() - 2)};
}

}  // namespace unsaid::test
