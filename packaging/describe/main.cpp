// Writes the man pages and the shells' completions from the one definition of the flags.
//
//   describe FOLDER

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "cli/commands.h"
#include "outline.h"

namespace {

void write(const std::filesystem::path& path, const std::string& content) {
  std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path) << content << std::flush)) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace unsaid::describe;
  if (argc != 2) throw std::invalid_argument("usage: describe FOLDER");
  const std::filesystem::path folder = argv[1];
  const unsaid::cli::Command root = unsaid::cli::unsaid_command();
  const std::vector<Page> pages = outline(root);
  for (const Page& page : pages) {
    write(folder / "man/man1" / (replaced(page.path, " ", "-") + ".1"), man_page(page, pages));
  }
  write(folder / "bash-completion/completions/unsaid", bash_completion(pages));
  write(folder / "zsh/vendor-completions/_unsaid", zsh_completion(pages));
  write(folder / "fish/vendor_completions.d/unsaid.fish", fish_completion(pages));
} catch (const std::exception& error) {
  std::fprintf(stderr, "describe: %s\n", error.what());
  return 1;
}
