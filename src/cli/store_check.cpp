#include <memory>

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/store_option.h"
#include "io/output.h"
#include "r9k/rules.h"
#include "store/sqlite_file.h"
#include "text/printable.h"

namespace unsaid::cli {
namespace {

void check(const std::string& path) {
  const store::StoreFile file = store::open_store_file(path, std::nullopt);
  std::string out = fmt::format("{}: whole; format {}, {} rules\n", text::printable(path),
                                store::format_version, r9k::rules_names[file.rules]);
  for (const store::ChannelSize& channel : store::check_store_file(file)) {
    out += fmt::format("{}: {}\n", text::printable(channel.name),
                       text::counted(channel.fingerprints, "fingerprint"));
  }
  io::write_stdout(out);
}

}  // namespace

Command store_check_command() {
  const auto store = std::make_shared<std::optional<std::string>>();
  return {.name = "check",
          .summary = "Read a whole store for damage, and list its channels",
          .footer = "It exits with 1 if the store is damaged. The store may be in use.",
          .options = {store_option(*store)},
          .run = [store] { check(store_address(*store, {})); }};
}

}  // namespace unsaid::cli
