#include <memory>

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/log_options.h"
#include "cli/store_option.h"
#include "io/output.h"
#include "replay/replay.h"
#include "text/printable.h"

namespace unsaid::cli {
namespace {

struct LearnArguments {
  LogOptions logs;
  std::optional<std::string> store;
};

void learn(const LearnArguments& arguments) {
  const config::Settings settings = arguments.logs.settings();
  const std::string address = store_address(arguments.store, settings);
  const auto store = store::open_store(address, settings.rules);
  replay::Replay replay(settings, *store);
  replay.learn(arguments.logs.files);
  io::tell_user(fmt::format("learned {} into {}",
                            text::counted(replay.totals().messages, "message"), address));
}

}  // namespace

Command learn_command() {
  const auto arguments = std::make_shared<LearnArguments>();
  return {.name = "learn",
          .summary = "Fill a channel's history from logs",
          .footer =
              "--channel is needed unless every line names its own, as JSON Lines can.\n\n"
              "Example:\n  unsaid learn --store guard.db --channel '#room' logs/",
          .options = arguments->logs.options({store_option(arguments->store)}),
          .run = [arguments] { learn(*arguments); }};
}

}  // namespace unsaid::cli
