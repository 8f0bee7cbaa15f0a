// `unsaid filter` on a log in one format. With "auto", that takes in detection and plain text.

#include <algorithm>

#include <boost/json/parse.hpp>

#include "cli/commands.h"
#include "support/command.h"
#include "support/harness.h"
#include "text/lines.h"

namespace unsaid::fuzz {

void run(std::string_view input) {
  const auto filter = [input](std::vector<const char*> flags) {
    // The gentle preset is the one that reads the log's clock.
    const char* const preset = input.size() % 2 == 0 ? "r9k" : "gentle";
    flags.insert(flags.end(), {"--format", UNSAID_LOG_FORMAT, "--threads=1", "--preset", preset});
    return run_command(cli::filter_command(), std::move(flags), input);
  };
  const std::optional<std::string> verdicts = filter({"--json"});
  const std::optional<std::string> kept = filter({});
  require(verdicts.has_value() == kept.has_value(), "a refusal does not depend on the output");
  if (!verdicts || !kept) return;

  std::vector<std::int64_t> blocked;
  for (std::string_view rest = *verdicts; !rest.empty();) {
    const boost::json::value message = boost::json::parse(text::take_line(rest));
    if (message.at("verdict") == "block") blocked.push_back(message.at("line").as_int64());
  }
  if (!is_plain_file(input)) return;

  std::string expected;
  for (std::int64_t number = 1; !input.empty(); ++number) {
    const std::size_t size = std::min(input.find('\n'), input.size() - 1) + 1;
    if (!std::ranges::binary_search(blocked, number)) expected += input.substr(0, size);
    input.remove_prefix(size);
  }
  require_equal(*kept, expected, "the output is the log, byte for byte, but for blocked lines");
}

}  // namespace unsaid::fuzz
