#pragma once

#include <cstdlib>
#include <optional>
#include <string>

#include "cli/command.h"
#include "config/settings.h"
#include "store/address.h"
#include "store/redis/address.h"
#include "store/store.h"

namespace unsaid::cli {

/// The --store flag of the commands that always use a store.
inline Option store_option(std::optional<std::string>& target) {
  return {.names = "--store",
          .value_name = "STORE",
          .help = "A file or a redis:// URL; by default ~/.local/state/unsaid/history.db",
          .target = &target};
}

/// The store that the flag names, or else the settings, or else the default one. It is safe to
/// print: a password in a URL moves to the environment, where the store finds it.
inline std::string store_address(const std::optional<std::string>& flag,
                                 const config::Settings& settings) {
  const std::optional<std::string>& given = flag ? flag : settings.store;
  if (!given) return store::default_store_path();
  if (store::kind_of_store(*given) != store::StoreKind::redis) return *given;
  const store::redis::Address address = store::redis::parse_address(*given);
  if (!address.password.empty()) {
    ::setenv(store::redis::password_variable, address.password.c_str(), 1);
  }
  return address.without_password;
}

}  // namespace unsaid::cli
