#include "http/server.h"

#include <array>
#include <csignal>
#include <list>
#include <system_error>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "http/session.h"
#include "http/socket_owners.h"
#include "net/address.h"
#include "text/input_error.h"
#include "text/printable.h"

// NOLINTBEGIN(misc-no-recursion): a handler that starts the next operation returns before it runs.

namespace unsaid::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Phase = Session::Phase;
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

/// One timer serves all deadlines, since to set one for each request costs as much as its parsing.
constexpr std::chrono::milliseconds tick_period{100};

/// How many connections past the limit may be being told so. Any more wait in the kernel's queue.
constexpr std::size_t most_turned_away = 64;

Instant now() {
  return std::chrono::steady_clock::now();
}

std::string url_of(const tcp::endpoint& endpoint) {
  return "http://" + net::format_authority(endpoint.address().to_string(), endpoint.port());
}

struct Connection {
  Connection(Socket accepted, const Access& access, std::optional<uid_t> user, Limits limits,
             Traffic& traffic)
      : socket(std::move(accepted)), session(access, user, limits, traffic, now()) {}

  Socket socket;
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
    const tcp::endpoint endpoint(asio::ip::make_address(access_.host()), access_.port());
    try {
      acceptor_ = tcp::acceptor(context, endpoint);
    } catch (const boost::system::system_error& error) {
      throw std::system_error(error.code().value(), std::generic_category(),
                              "cannot listen on " + url_of(endpoint));
    }
    if (!access_.has_token() && !owners_.emplace().works(acceptor_.native_handle())) {
      throw text::InputError(
          "this system does not say which user a connection comes from (sock_diag), so a bearer "
          "token is needed: give --token-file FILE, or set UNSAID_TOKEN");
    }
    acceptor_.non_blocking(true);
    url = url_of(acceptor_.local_endpoint());
    listen();
  }

  void finish_on_signals() {
    signals_.emplace(context, SIGTERM, SIGINT).async_wait([this](const error_code&, int) {
      signals_->async_wait([this](const error_code&, int) { context.stop(); });
      finish();
    });
  }

  void repeat(std::function<std::chrono::milliseconds()> task, std::chrono::milliseconds pause) {
    task_timer_.expires_after(pause);
    task_timer_.async_wait([this, task = std::move(task)](const error_code& error) {
      if (!error) repeat(task, task());
    });
  }

  asio::io_context context{1};
  std::string url;

 private:
  void listen() {
    listening_ = true;
    acceptor_.async_wait(tcp::acceptor::wait_read, [this](const error_code& /*error*/) {
      listening_ = false;
      // Out of descriptors or of places, it leaves the next try to the timer.
      if (accept_all()) listen();
      start_timer();
    });
  }

  /// Says whether it has emptied the kernel's queue.
  bool accept_all() {
    while (connections_.size() < limits_.connections + most_turned_away) {
      error_code error;
      Socket socket = acceptor_.accept(context.get_executor(), error);
      if (error) return error == asio::error::would_block;
      std::ignore = socket.non_blocking(true, error);
      std::ignore = socket.set_option(tcp::no_delay(true), error);

      const auto user = owners_ ? owners_->peer_of(socket.native_handle()) : std::nullopt;
      const Link link =
          std::make_shared<Connection>(std::move(socket), access_, user, limits_, traffic_);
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
    if (!link->socket.is_open()) return;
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
      error_code error;
      const std::size_t count = link->socket.write_some(asio::buffer(session.output()), error);
      if (error && error != asio::error::would_block) return false;
      session.sent(count, now());
      if (session.phase() == Phase::lingering) {
        std::ignore = link->socket.shutdown(Socket::shutdown_send, error);
      } else if (error) {
        link->awaiting_room = true;
        link->socket.async_wait(Socket::wait_write, [this, link](const error_code& /*error*/) {
          link->awaiting_room = false;
          advance(link);
        });
      }
    }
    return true;
  }

  void read(const Link& link) {
    if (std::exchange(link->reading, true)) return;
    link->socket.async_read_some(asio::buffer(link->buffer),
                                 [this, link](const error_code& error, std::size_t count) {
                                   link->reading = false;
                                   if (error) close(*link);
                                   link->session.receive({link->buffer.data(), count}, now());
                                   advance(link);
                                 });
  }

  void close(Connection& connection) {
    if (!connection.socket.is_open()) return;
    error_code ignored;
    std::ignore = connection.socket.close(ignored);
    connections_.erase(connection.place);
    traffic_.connections = connections_.size();
    if (connections_.empty() && !acceptor_.is_open()) context.stop();
  }

  void join_round(const Link& link) {
    if (std::exchange(link->in_round, true)) return;
    if (gathered_.empty()) gather(0);
    gathered_.push_back(link);
  }

  /// Goes round the event loop for as long as that brings more requests, but never waits for one.
  void gather(std::size_t so_far) {
    asio::post(context, [this, so_far] {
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
    timer_.expires_after(tick_period);
    timer_.async_wait([this](const error_code& /*error*/) {
      ticking_ = false;
      // Time that a slow round took is not held against a client: the next tick will do.
      const Instant due = timer_.expiry();
      for (auto next = connections_.begin(); next != connections_.end();) {
        const Link link = *next++;
        link->session.expire(due - tick_period);
        advance(link);
      }
      if (!listening_ && acceptor_.is_open()) listen();
      if (!connections_.empty()) start_timer();
    });
  }

  void finish() {
    accept_all();  // As far as their clients know, these are connected.
    acceptor_.close();
    for (const Link& link : connections_) link->session.wind_down(now());
    if (connections_.empty()) context.stop();
    start_timer();
  }

  Access access_;
  std::optional<SocketOwners> owners_;  // Only if there is no token.
  Limits limits_;
  Handler handler_;
  Traffic traffic_;
  tcp::acceptor acceptor_{context};
  asio::steady_timer timer_{context};
  asio::steady_timer task_timer_{context};
  std::optional<asio::signal_set> signals_;
  std::list<Link> connections_;
  std::vector<Link> gathered_;
  bool listening_ = false;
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
  loop_->context.run();
}

void Server::stop() {
  loop_->context.stop();
}

}  // namespace unsaid::http

// NOLINTEND(misc-no-recursion)
