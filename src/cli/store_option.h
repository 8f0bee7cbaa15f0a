#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "config/settings.h"
#include "store/store.h"

namespace unsaid::cli {

/// The --store flag of the commands that always use a store.
inline Option store_option(std::optional<std::string>& target) {
  return {.names = "--store",
          .value_name = "STORE",
          .help = "The store's file; by default ~/.local/state/unsaid/history.db",
          .target = &target};
}

/// The store that the flag names, or else the settings, or else the default one.
inline std::string store_address(const std::optional<std::string>& flag,
                                 const config::Settings& settings) {
  if (flag) return *flag;
  return settings.store ? *settings.store : store::default_store_path();
}

}  // namespace unsaid::cli
