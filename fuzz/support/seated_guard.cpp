#include "support/seated_guard.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "irc/message.h"
#include "support/harness.h"
#include "support/memory_file.h"
#include "text/lines.h"

namespace unsaid::fuzz {
namespace {

constexpr auto servers = std::to_array<std::string_view>({
    "EXTBAN=,Rm MODES=20 STATUSMSG=@+ BOT=B",
    "PREFIX=(qaohv)~&@%+ CHANMODES=beI,k,l,m MODES=5",
    "CHANMODES=eIbq,k,flj,mz EXTBAN=$,ajrxz STATUSMSG=@+ WHOX MAXLIST=bq:2",
});

constexpr auto commands =
    std::to_array<std::string_view>({"AUTHENTICATE", "CAP", "JOIN", "MODE", "NAMES", "NICK",
                                     "NOTICE", "PING", "PONG", "QUIT", "REDACT", "USER", "WHO"});

guard::Setup setup_for(std::size_t choice) {
  const auto read = [](std::string_view toml) {
    return config::read_settings(MemoryFile(toml).path());
  };
  static const std::array all{read(""), read("preset = 'gentle'"), read("bot.dry_run = true"),
                              read("warnings = 1\nremember = '1m'\nexempt_voiced = false")};
  const config::Settings& settings = all[choice % all.size()];
  return {"test:6667", {{.nick = "guard"}, {{"#room"}}, {.burst = 20}}, settings, [&settings] {
            return settings;
          }};
}

}  // namespace

SeatedGuard::SeatedGuard(std::uint8_t choice)
    : features_(servers[choice % servers.size()]),
      now_{irc::Instant(std::chrono::days(1)),
           std::chrono::sys_days(std::chrono::year(2030) / 1 / 1)},
      store_(store::open_store("memory", Rules::chat)),
      guard_(setup_for(choice / servers.size()), *store_, now_) {
  guard_.connected(now_);
  welcome();
}

void SeatedGuard::hear(std::string_view line) {
  guard_.receive(fmt::format("{}\r\n", line), now_);
  collect();
}

void SeatedGuard::confirm_modes() {
  guard_.receive(std::exchange(unconfirmed_, {}), now_);
  collect();
}

void SeatedGuard::wait(Seconds time) {
  const auto move_to = [this](irc::Instant instant) {
    now_ = {instant, now_.date + std::chrono::round<irc::Date::duration>(instant - now_.instant)};
  };
  const irc::Instant end = now_.instant + time;
  for (int idle_wakings = 0; guard_.next_deadline() <= end;) {
    idle_wakings = guard_.next_deadline() <= now_.instant ? idle_wakings + 1 : 0;
    require(idle_wakings < 1000, "the bot does not spin");
    move_to(std::max(now_.instant, guard_.next_deadline()));
    guard_.tick(now_);
    collect();
  }
  move_to(end);
}

void SeatedGuard::reconnect() {
  unconfirmed_.clear();
  guard_.disconnected(now_);
  guard_.connected(now_);
}

void SeatedGuard::welcome() {
  hear(fmt::format(
      ":s CAP * LS :{0}\n:s CAP * ACK :{0}\n:s 001 guard :Welcome\n"
      ":s 005 guard {1} :are supported\n:s 376 guard :End",
      "account-tag draft/message-redaction extended-join message-tags multi-prefix", features_));
  hear(
      ":guard!guard@guard.host JOIN #room * :unsaid\n"
      ":s 353 guard = #room :@guard @ann!ann@ann.host bob!bob@bob.host cat!cat@cat.host\n"
      ":s 315 guard #room :End\n:s 324 guard #room +nt\n"
      ":s 368 guard #room :End\n:s 729 guard #room q :End");
}

void SeatedGuard::collect() {
  const guard::Output output = guard_.take_output();
  for (std::string_view bytes = output.bytes; !bytes.empty();) check_sent(text::take_line(bytes));
  if (output.hang_up) reconnect();
}

void SeatedGuard::check_sent(std::string_view line) {
  require(line.size() <= irc::body_limit, "a line fits the limit");
  require(line.find_first_of(std::string_view("\r\0", 2)) == std::string_view::npos,
          "a line holds no byte that ends it early");
  const irc::Message message = irc::parse(line).value_or(irc::Message());
  require(std::ranges::count(commands, message.command) > 0, "the bot sends only its own commands");
  if (message.command != "MODE" || message.params.size() < 3) return;

  unconfirmed_ += fmt::format(":guard!guard@guard.host {}\r\n", line);
  if (message.param(1).find('-') != std::string_view::npos) return;
  for (std::size_t i = 2; i < message.params.size(); ++i) {
    require(!message.params[i].ends_with("*!*@*"), "the bot never mutes everybody");
  }
}

}  // namespace unsaid::fuzz
