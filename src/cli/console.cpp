#include "console/console.h"

#include <memory>

#include "cli/commands.h"
#include "cli/store_option.h"

namespace unsaid::cli {

Command console_command() {
  struct Arguments {
    console::Options console;
    std::optional<std::string> store;
    std::optional<std::string> config;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {
      .name = "console",
      .summary = "Steer the bot that runs on a store",
      .footer =
          "Without -c it shows a prompt, or runs the lines of stdin until one fails.\n\n"
          "Examples:\n"
          "  unsaid console --store guard.db -c help\n"
          "  unsaid console --store guard.db -c 'mute #room mallory 10m'",
      .options =
          {store_option(arguments->store),
           {"--config", "FILE", "Take the store from the bot's settings", &arguments->config},
           {"-c,--command", "COMMAND", "Run one command and exit", &arguments->console.command},
           {"--json", "", "Answer each command with one JSON object", &arguments->console.json}},
      .run = [arguments] {
        const config::Settings settings =
            arguments->config ? config::read_settings(*arguments->config) : config::Settings();
        arguments->console.store = store_address(arguments->store, settings);
        console::run(arguments->console);
      }};
}

}  // namespace unsaid::cli
