#include "plugin/setup.h"

#include <utility>

#include <fmt/core.h>

#include "store/address.h"
#include "store/redis/address.h"
#include "text/input_error.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::plugin {
namespace {

std::chrono::milliseconds read_wait(std::string_view value) {
  std::string_view digits = value;
  if (digits.ends_with("ms")) digits.remove_suffix(2);
  const std::uint64_t number = text::parse_unsigned(digits).value_or(0);
  if (digits == value || number == 0 || std::cmp_greater(number, Setup::longest_wait.count())) {
    throw text::InputError(fmt::format("wait must be from 1ms to {}ms, such as 100ms, but is {}",
                                       Setup::longest_wait.count(), text::quote(value)));
  }
  return std::chrono::milliseconds(number);
}

}  // namespace

Setup Setup::read(const std::string& store, const std::string& config, const std::string& wait) {
  Setup setup;
  if (!config.empty()) setup.settings = config::read_settings(config);
  if (!wait.empty()) setup.wait = read_wait(wait);
  setup.store = store.empty() ? setup.settings.store.value_or("") : store;
  if (setup.store.empty()) {
    throw text::InputError(R"(there is no store: add <unsaid store="FILE">)");
  }
  if (store::kind_of_store(setup.store) == store::StoreKind::redis) {
    store::redis::parse_address(setup.store);  // To check it.
  }
  return setup;
}

}  // namespace unsaid::plugin
