#include "bot/bot.h"

#include <csignal>
#include <random>
#include <utility>

#include <fmt/core.h>

#include "bot/control_server.h"
#include "bot/council_links.h"
#include "bot/vitals.h"
#include "io/output.h"
#include "net/reactor.h"
#include "text/printable.h"

namespace unsaid::bot {
namespace {

using namespace std::chrono_literals;

/// A server that leaves this much unread is as good as gone.
constexpr std::size_t unsent_limit = std::size_t{1} << 20;

/// The bot answers nobody while it waits for the store.
constexpr Seconds store_patience = 3s;

irc::Now now() {
  return {std::chrono::steady_clock::now(),
          std::chrono::floor<irc::Date::duration>(std::chrono::system_clock::now())};
}

void write_log(const std::vector<std::string>& messages) {
  std::string lines;
  for (const std::string& message : messages) {
    lines += fmt::format("{} {}\n", guard::format_time(std::chrono::floor<Seconds>(now().date)),
                         text::printable(message));
  }
  io::write_stderr(lines);
}

/// Joins a Guard to a server, its consoles, any council, the clock and signals.
class Bot {
 public:
  Bot(Setup setup, store::Store& store, const ControlSocket* control)
      : url_(std::move(setup.url)),
        tls_(std::move(setup.tls)),
        guard_(std::move(setup.guard), store, now()) {
    reactor_.on_signal({SIGHUP, SIGINT, SIGTERM}, [this](int number) { on_signal(number); });
    if (setup.membership) {
      links_.emplace(reactor_, *setup.membership, *guard_.council(), [this] { on_council_news(); });
    }
    if (setup.metrics) {
      write_log({"serving /healthz and /metrics at " + vitals_.emplace(*setup.metrics).url()});
    }
    if (control == nullptr) return;
    consoles_.emplace(reactor_, control->listen(),
                      ControlServer::Handlers{
                          [this](std::string_view line, const std::string& actor) {
                            return execute(line, actor);
                          },
                          [this](std::string_view line) { return guard::complete(guard_, line); }});
  }

  void run() {
    wake();
    reactor_.run();
  }

 private:
  void wake() {
    const irc::Now time = now();
    if (time.instant >= give_up_at_) reactor_.stop();
    if (time.instant >= connect_at_) connect();
    if (links_) links_->tick();
    guard_.tick(time);
    if (vitals_) vitals_->tick(guard_, time.instant);
    deliver();
  }

  /// Frames from several members often come together, and then one turn of the guard does for all.
  void on_council_news() {
    if (std::exchange(has_council_news_, true)) return;
    reactor_.soon([this] {
      has_council_news_ = false;
      guard_.tick(now());
      deliver();
    });
  }

  void connect() {
    connect_at_ = irc::never;
    opened_at_ = irc::never;
    server_ = reactor_.connect(url_.host, url_.port, tls_ ? &*tls_ : nullptr,
                               {.opened =
                                    [this] {
                                      opened_at_ = now().instant;
                                      guard_.connected(now());
                                      deliver();
                                    },
                                .received =
                                    [this](std::string_view bytes) {
                                      guard_.set_watched(consoles_ && consoles_->watched());
                                      guard_.receive(bytes, now());
                                      deliver();
                                    },
                                .ended =
                                    [this](const net::Stream::End& end) {
                                      hang_up(end.reason, end.untrusted);
                                      deliver();
                                    }});
  }

  /// Does what the guard wants done.
  void deliver() {
    const guard::Output output = guard_.take_output();
    if (!output.bytes.empty()) server_->send(output.bytes);
    if (links_) links_->send(output.mail);
    write_log(output.log);
    if (consoles_) consoles_->broadcast(output.verdicts);

    const auto& client = guard_.context().client;
    was_let_in_ = was_let_in_ || (client && client->registered());
    if (output.hang_up) {
      if (output.hang_up->kind == irc::Trouble::Kind::unfit) give_up(output.hang_up->reason);
      hang_up(output.hang_up->reason, output.hang_up->kind == irc::Trouble::Kind::refused);
    } else if (client && server_->unsent() > unsent_limit) {
      hang_up("the server has stopped reading", false);
    }
    reactor_.wake_by(std::min({guard_.next_deadline(), connect_at_, give_up_at_,
                               links_ ? links_->next_deadline() : irc::never,
                               vitals_ ? vitals_->next_deadline() : irc::never}),
                     [this] { wake(); });
  }

  [[noreturn]] void give_up(const std::string& reason) const {
    throw std::runtime_error(url_.authority() + ": " + reason);
  }

  void hang_up(const std::string& reason, bool refused) {
    server_->close();
    guard_.disconnected(now());
    if (give_up_at_ != irc::never) {
      reactor_.stop();
      return;
    }
    // At first it is a mistake in the settings. Later it is more likely an outage of the services.
    if (refused && !was_let_in_) give_up(reason);

    if (opened_at_ < now().instant - 2min) backoff_.reset();
    const Seconds wait = backoff_.take();
    write_log({fmt::format("{}: {}; trying again in {}", url_.authority(), reason,
                           text::format_duration(wait))});
    // Bots that lost a server together should not all come back together.
    std::random_device random;
    connect_at_ = now().instant + wait + std::chrono::milliseconds(random() % 500);
  }

  guard::Reply execute(std::string_view line, const std::string& actor) {
    guard::Reply reply = guard_.execute(line, actor, now());
    deliver();
    return reply;
  }

  void on_signal(int number) {
    if (number == SIGHUP) {
      const guard::Reply reply = execute("reload", "SIGHUP");
      if (reply.status != guard::Reply::Status::ok) write_log({"cannot reload: " + reply.error});
      return;
    }
    if (!guard_.context().client || give_up_at_ != irc::never) reactor_.stop();
    write_log({"stopping"});
    give_up_at_ = now().instant + 3s;
    guard_.leave(now());
    deliver();
  }

  irc::Url url_;
  std::optional<net::Tls> tls_;
  guard::Guard guard_;
  net::Reactor reactor_;
  std::shared_ptr<net::Stream> server_;
  std::optional<ControlServer> consoles_;
  std::optional<CouncilLinks> links_;
  std::optional<VitalsBoard> vitals_;

  irc::Backoff backoff_{1s, 1min};
  irc::Instant connect_at_;
  irc::Instant opened_at_ = irc::never;
  irc::Instant give_up_at_ = irc::never;  // On the server's answer to QUIT.
  bool was_let_in_ = false;
  bool has_council_news_ = false;
};

}  // namespace

void run(Setup setup, const std::string& store_address) {
  const auto store = store::open_store(store_address, setup.guard.settings.rules);
  store->set_patience(store_patience);
  std::optional<ControlSocket> control;
  if (store->is_durable()) {
    control.emplace(store_address);
  } else {
    write_log(
        {"the store is in memory, so there is no console, and a restart forgets to lift mutes"});
  }
  Bot(std::move(setup), *store, control ? &*control : nullptr).run();
}

}  // namespace unsaid::bot
