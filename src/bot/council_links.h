#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>

#include "bot/council_file.h"
#include "council/assembly.h"
#include "net/reactor.h"

namespace unsaid::bot {

/// Carries an Assembly's mail over TLS. Of any two members, the one with the lower number calls.
class CouncilLinks {
 public:
  /// Past this many callers who have yet to prove a key, the oldest is dropped.
  static constexpr std::size_t caller_limit = 32;

  /// A member who leaves this much unread loses its link.
  static constexpr std::size_t unsent_limit = std::size_t{8} << 20;

  /// Listens, or throws. It calls `stirred` whenever it has told `assembly` anything. `reactor` and
  /// `assembly` must outlive it.
  CouncilLinks(net::Reactor& reactor, const Membership& membership, council::Assembly& assembly,
               std::function<void()> stirred);
  CouncilLinks(const CouncilLinks&) = delete;
  CouncilLinks& operator=(const CouncilLinks&) = delete;

  void send(const council::Mail& mail);

  /// Makes the calls that are due.
  void tick();
  irc::Instant next_deadline() const;

 private:
  struct Peer {
    std::shared_ptr<net::Stream> stream;
    irc::Instant call_at = irc::never;
  };

  void call(council::Id member);
  void answer(io::Descriptor socket);
  council::Id admit(const net::Stream& caller);
  std::shared_ptr<net::Stream> take_caller(const net::Stream& caller);
  void on_received(council::Id member, std::string_view bytes);
  void on_ended(council::Id member, const std::string& reason);
  void drop(council::Id member);

  net::Reactor& reactor_;
  council::Assembly& assembly_;
  const council::Charter& charter_;
  net::Tls tls_;
  std::function<void()> stirred_;
  council::PerMember<Peer> peers_;
  std::deque<std::shared_ptr<net::Stream>> callers_;
};

}  // namespace unsaid::bot
