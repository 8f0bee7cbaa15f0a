#include <memory>

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/store_option.h"
#include "io/output.h"
#include "r9k/rules.h"
#include "store/redis/check.h"
#include "store/sqlite_file.h"
#include "text/printable.h"

namespace unsaid::cli {
namespace {

std::string heading(const std::string& address, std::int64_t format, Rules rules) {
  return fmt::format("{}: whole; format {}, {} rules\n", text::printable(address), format,
                     r9k::rules_names[rules]);
}

std::string row(const std::string& channel, std::uint64_t fingerprints) {
  return fmt::format("{}: {}\n", text::printable(channel),
                     text::counted(fingerprints, "fingerprint"));
}

void check_file(const std::string& path) {
  const store::StoreFile file = store::open_store_file(path, std::nullopt);
  std::string out = heading(path, file.format, file.rules);
  for (const auto& [channel, size] : store::check_store_file(file)) out += row(channel, size);
  io::write_stdout(out);
}

void check_redis(const store::redis::Address& address) {
  const store::redis::Findings findings = store::redis::check_store(address);
  std::string out = heading(address.name(), findings.format, findings.rules);
  for (const auto& [channel, size] : findings.fingerprints) out += row(channel, size);
  io::write_stdout(out);
  for (const std::string& warning : findings.warnings) io::tell_user("warning: " + warning);
}

void check(const std::string& address) {
  if (store::redis::is_url(address)) {
    check_redis(store::redis::parse_address(address));
  } else {
    check_file(address);
  }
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
