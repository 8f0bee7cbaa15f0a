#include <unistd.h>

#include <memory>

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/filter_output.h"
#include "cli/log_options.h"
#include "io/output.h"
#include "r9k/rules.h"
#include "r9k/scan.h"
#include "replay/replay.h"
#include "text/printable.h"

namespace unsaid::cli {
namespace {

struct FilterArguments {
  LogOptions logs;
  std::optional<std::string> store;
  bool verdicts = false;
  bool invert = false;
  bool json = false;
  bool stats = false;
};

void print_stats(const replay::Replay& replay, Rules rules, std::chrono::duration<double> taken) {
  const replay::Totals& totals = replay.totals();
  const auto share = [&](std::uint64_t count) {
    const auto whole = static_cast<double>(std::max<std::uint64_t>(totals.messages, 1));
    return fmt::format("{} ({:.1f}%)", count, 100 * static_cast<double>(count) / whole);
  };
  std::vector<std::string_view> formats;
  formats.reserve(totals.formats.size());
  for (const logs::Format format : totals.formats) formats.push_back(logs::format_names[format]);

  io::write_stderr(fmt::format(
      "lines     {}\nmessages  {}\nkept      {}\nblocked   {}\nformat    {}\nrules     {}\n"
      "time      {:.3f} s, {:.0f} MB/s, {}, {}\n",
      totals.lines, totals.messages, share(totals.messages - totals.blocked), share(totals.blocked),
      fmt::join(formats, ", "), r9k::rules_names[rules], taken.count(),
      static_cast<double>(totals.bytes) / 1e6 / taken.count(),
      text::counted(replay.threads(), "thread"), r9k::scanner().name));
}

void filter(const FilterArguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  const config::Settings settings = arguments.logs.settings();
  // Only the flag names a store here, so that a dry run with a bot's settings changes nothing.
  const auto store = store::open_store(arguments.store.value_or("memory"), settings.rules,
                                       settings.threads.value_or(1));
  replay::Replay replay(settings, *store);

  std::vector<text::Buffer<char>> outputs(replay.threads());
  const auto render = [&](const replay::Piece& piece) {
    text::Buffer<char>& out = outputs[piece.worker];
    out.clear();
    if (arguments.json) {
      append_json(piece, arguments.invert, out);
    } else if (arguments.verdicts) {
      append_verdicts(piece, out);
    } else {
      append_lines(piece, arguments.invert, out);
    }
  };

  const bool shares_terminal = ::isatty(STDOUT_FILENO) != 0;
  bool line_is_open = false;  // The last file ended without a newline.
  const auto print = [&](const replay::Piece& piece) {
    const std::string_view out = outputs[piece.worker].view();
    if (out.empty()) return;
    if (shares_terminal) replay.progress().erase();
    if (line_is_open) io::write_stdout("\n");
    // A terminal would obey what strangers wrote. A file or a pipe gets the bytes as they came.
    io::write_stdout(shares_terminal ? text::printable_lines(out) : out);
    line_is_open = !out.ends_with('\n');
  };

  replay.judge(arguments.logs.files, {render, print});
  if (arguments.stats)
    print_stats(replay, settings.rules, std::chrono::steady_clock::now() - start);
}

}  // namespace

Command filter_command() {
  const auto arguments = std::make_shared<FilterArguments>();
  return {.name = "filter",
          .summary = "Print a log without its repeats",
          .footer =
              "Examples:\n"
              "  unsaid filter --stats channel.log\n"
              "  tail -f channel.log | unsaid filter --preset gentle",
          .options = arguments->logs.options(
              {{.names = "--store",
                .value_name = "STORE",
                .help = "Judge against this store and add to it; without one, nothing is kept",
                .target = &arguments->store},
               {.names = "--invert",
                .help = "Print only the blocked lines",
                .target = &arguments->invert},
               {.names = "--json",
                .help = "Print an object for each message, with its verdict and normalised text",
                .target = &arguments->json},
               {.names = "--verdicts",
                .help = "Print keep or block for each message",
                .target = &arguments->verdicts,
                .excludes = {"--invert", "--json"}},
               {.names = "--stats",
                .help = "End with counts and speed, on stderr",
                .target = &arguments->stats}}),
          .run = [arguments] { filter(*arguments); }};
}

}  // namespace unsaid::cli
