// Operators' commands. The first byte chooses the server and the settings. Each line is completed
// with Tab, run on the console, and sent by an ordinary member and by an op. After "!" the bot is
// off IRC.

#include "guard/completer.h"
#include "support/harness.h"
#include "support/seated_guard.h"
#include "text/lines.h"

namespace unsaid::fuzz {
namespace {

std::size_t actions_on_record(guard::Guard& guard, irc::Now now) {
  return guard.execute("log 1000", "root", now).rows.size();
}

}  // namespace

void run(std::string_view input) {
  SeatedGuard bot(take_byte(input));
  bot.hear(":cat!cat@cat.host PRIVMSG #room :again\n:bob!bob@bob.host PRIVMSG #room :again");
  while (!input.empty()) {
    const std::string line(text::take_line(input));
    if (line == "!") bot.reconnect();

    const guard::Completion completion = guard::complete(bot.guard(), line);
    require(completion.candidates.size() ==
                std::min(completion.count, guard::Completion::candidate_limit),
            "Tab lists its candidates, up to the limit");

    const std::size_t before = actions_on_record(bot.guard(), bot.now());
    bot.hear(":cat!cat@cat.host PRIVMSG guard :" + line);
    require(actions_on_record(bot.guard(), bot.now()) == before, "only an op can change anything");

    const guard::Reply reply = bot.guard().execute(line, "root", bot.now());
    require((reply.status == guard::Reply::Status::ok) == reply.error.empty(),
            "a failure, and only a failure, has a cause");
    bot.hear(":ann!ann@ann.host PRIVMSG guard :" + line);
    bot.confirm_modes();
    bot.wait(Seconds(1));
  }
}

}  // namespace unsaid::fuzz
