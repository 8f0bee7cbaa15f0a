#include "http/server.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <list>
#include <utility>
#include <vector>

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "http/session.h"
#include "http/socket_owners.h"
#include "net/address.h"
#include "net/reactor.h"
#include "text/input_error.h"
#include "text/printable.h"

namespace unsaid::http {
namespace {

using Phase = Session::Phase;
using Ready = net::Socket::Ready;

/// One timer serves all deadlines, since to set one for each request costs as much as its parsing.
constexpr std::chrono::milliseconds tick_period{100};

/// How many connections past the limit may be being told so. Any more wait in the kernel's queue.
constexpr std::size_t most_turned_away = 64;

Instant now() {
  return std::chrono::steady_clock::now();
}

struct Connection {
  Connection(std::unique_ptr<net::Socket> accepted, const Access& access, std::optional<uid_t> user,
             Limits limits, Traffic& traffic)
      : socket(std::move(accepted)), session(access, user, limits, traffic, now()) {}

  std::unique_ptr<net::Socket> socket;
  Session session;
  std::list<std::shared_ptr<Connection>>::iterator place;
  bool reading = false;
  bool awaiting_room = false;
  bool in_round = false;
  std::array<char, 16384> buffer;
};

using Link = std::shared_ptr<Connection>;

}  // namespace

class Server::Loop {
 public:
  Loop(Access access, Limits limits, Handler handler)
      : access_(std::move(access)), limits_(limits), handler_(std::move(handler)) {
    auto [listener, port] = reactor.listen(access_.host(), access_.port(), "http://");
    if (!access_.has_token() && !owners_.emplace().works(listener.get())) {
      throw text::InputError(
          "this system does not say which user a connection comes from (sock_diag), so a bearer "
          "token is needed: give --token-file FILE, or set UNSAID_TOKEN");
    }
    acceptor_ = reactor.watch(std::move(listener));
    url = "http://" + net::format_authority(access_.host(), port);
    listen();
  }

  void finish_on_signals() {
    reactor.on_signal({SIGTERM, SIGINT}, [this](int) { finishing_ ? reactor.stop() : finish(); });
  }

  void repeat(std::function<std::chrono::milliseconds()> task, std::chrono::milliseconds pause) {
    reactor.after(pause, [this, task = std::move(task)] { repeat(task, task()); });
  }

  net::Reactor reactor;
  std::string url;

 private:
  void listen() {
    listening_ = true;
    acceptor_->when_ready(Ready::to_read, [this] {
      listening_ = false;
      // Out of descriptors or of places, it leaves the next try to the timer.
      if (accept_all()) listen();
      start_timer();
    });
  }

  /// Says whether it has emptied the kernel's queue.
  bool accept_all() {
    while (connections_.size() < limits_.connections + most_turned_away) {
      io::Descriptor socket(::accept4(acceptor_->descriptor(), nullptr, nullptr, SOCK_CLOEXEC));
      if (!socket) return errno == EAGAIN;
      const int on = 1;
      ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);

      const auto user = owners_ ? owners_->peer_of(socket.get()) : std::nullopt;
      const Link link = std::make_shared<Connection>(reactor.watch(std::move(socket)), access_,
                                                     user, limits_, traffic_);
      link->place = connections_.insert(connections_.end(), link);
      traffic_.connections = connections_.size();
      if (connections_.size() > limits_.connections) {
        const std::string limit = text::counted(limits_.connections, "connection");
        link->session.refuse(
            error_response(Status::unavailable, "the server is at its limit of " + limit), now());
      }
      advance(link);
    }
    return false;
  }

  /// Does what the session wants next.
  void advance(const Link& link) {
    if (link->socket->descriptor() < 0) return;
    if (link->session.phase() == Phase::closed || !write(link)) {
      close(*link);
    } else if (link->session.phase() == Phase::asking) {
      join_round(link);
    } else if (link->session.phase() != Phase::sending) {
      read(link);
    }
  }

  /// Sends as much as there is room for. False if the client has gone.
  bool write(const Link& link) {
    Session& session = link->session;
    while (!session.output().empty() && !link->awaiting_room) {
      const int socket = link->socket->descriptor();
      const std::string_view output = session.output();
      const ssize_t count = ::send(socket, output.data(), output.size(), MSG_NOSIGNAL);
      if (count < 0 && errno != EAGAIN) return false;
      session.sent(count < 0 ? 0 : static_cast<std::size_t>(count), now());
      if (session.phase() == Phase::lingering) {
        ::shutdown(socket, SHUT_WR);
      } else if (count < 0) {
        link->awaiting_room = true;
        link->socket->when_ready(Ready::to_write, [this, link] {
          link->awaiting_room = false;
          advance(link);
        });
      }
    }
    return true;
  }

  void read(const Link& link) {
    if (std::exchange(link->reading, true)) return;
    link->socket->read(link->buffer, [this, link](std::size_t count) {
      link->reading = false;
      if (count == 0) close(*link);
      link->session.receive({link->buffer.data(), count}, now());
      advance(link);
    });
  }

  void close(Connection& connection) {
    if (connection.socket->descriptor() < 0) return;
    connection.socket->close();
    connections_.erase(connection.place);
    traffic_.connections = connections_.size();
    if (connections_.empty() && finishing_) reactor.stop();
  }

  void join_round(const Link& link) {
    if (std::exchange(link->in_round, true)) return;
    if (gathered_.empty()) gather(0);
    gathered_.push_back(link);
  }

  /// Goes round the event loop for as long as that brings more requests, but never waits for one.
  void gather(std::size_t so_far) {
    reactor.soon([this, so_far] {
      if (gathered_.size() > so_far) {
        gather(gathered_.size());
      } else {
        answer(std::exchange(gathered_, {}));
      }
    });
  }

  void answer(const std::vector<Link>& round) {
    std::vector<Exchange> exchanges;
    exchanges.reserve(round.size());
    for (const Link& link : round) exchanges.push_back({&link->session.request()});
    handler_(exchanges, traffic_);
    const Instant answered = now();
    for (std::size_t i = 0; i < round.size(); ++i) {
      round[i]->in_round = false;
      round[i]->session.respond(exchanges[i].response, answered);
      advance(round[i]);
    }
  }

  void start_timer() {
    if (std::exchange(ticking_, true)) return;
    reactor.after(tick_period, [this, started = now()] {
      ticking_ = false;
      // Time that a slow round took is not held against a client: the next tick will do.
      for (auto next = connections_.begin(); next != connections_.end();) {
        const Link link = *next++;
        link->session.expire(started);
        advance(link);
      }
      if (!listening_ && !finishing_) listen();
      if (!connections_.empty()) start_timer();
    });
  }

  void finish() {
    accept_all();  // As far as their clients know, these are connected.
    acceptor_->close();
    finishing_ = true;
    for (const Link& link : connections_) link->session.wind_down(now());
    if (connections_.empty()) reactor.stop();
    start_timer();
  }

  Access access_;
  std::optional<SocketOwners> owners_;  // Only if there is no token.
  Limits limits_;
  Handler handler_;
  Traffic traffic_;
  std::unique_ptr<net::Socket> acceptor_;
  std::list<Link> connections_;
  std::vector<Link> gathered_;
  bool listening_ = false;
  bool finishing_ = false;
  bool ticking_ = false;
};

Server::Server(Access access, Limits limits, Handler handler)
    : loop_(std::make_unique<Loop>(std::move(access), limits, std::move(handler))) {}

Server::~Server() = default;

const std::string& Server::url() const {
  return loop_->url;
}

void Server::finish_on_signals() {
  loop_->finish_on_signals();
}

void Server::repeat(std::function<std::chrono::milliseconds()> task) {
  loop_->repeat(std::move(task), {});
}

void Server::run() {
  loop_->reactor.run();
}

void Server::stop() {
  loop_->reactor.stop();
}

}  // namespace unsaid::http
