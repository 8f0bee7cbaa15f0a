#include "bot/council_links.h"

#include <algorithm>

namespace unsaid::bot {
namespace {

using council::Id;

constexpr std::chrono::seconds call_interval{1};

irc::Instant steady_now() {
  return std::chrono::steady_clock::now();
}

std::vector<net::Key> public_keys(const council::Charter& charter) {
  std::vector<net::Key> keys(charter.size());
  std::ranges::transform(charter.seats, keys.begin(), &council::Seat::public_key);
  return keys;
}

}  // namespace

CouncilLinks::CouncilLinks(net::Reactor& reactor, const Membership& membership,
                           council::Assembly& assembly, std::function<void()> stirred)
    : reactor_(reactor),
      assembly_(assembly),
      charter_(assembly.charter()),
      tls_(membership.secret_key, public_keys(charter_)),
      stirred_(std::move(stirred)) {
  reactor_.accept(reactor_.listen(membership.listen.host, membership.listen.port).listener,
                  [this](io::Descriptor socket) { answer(std::move(socket)); });
  for (const Id member : charter_.members()) {
    if (member > charter_.self) peers_[member].call_at = steady_now();
  }
}

void CouncilLinks::send(const council::Mail& mail) {
  for (const Id member : charter_.members()) {
    const std::shared_ptr<net::Stream> stream = peers_[member].stream;
    if (mail.hang_up[member]) {
      drop(member);
    } else if (stream && !mail.bytes[member].empty()) {
      stream->send(mail.bytes[member]);
      if (stream->unsent() <= unsent_limit) continue;
      drop(member);
      assembly_.link_closed(member, "it has stopped reading", steady_now());
    }
  }
}

void CouncilLinks::tick() {
  for (const Id member : charter_.members()) {
    if (peers_[member].call_at <= steady_now()) call(member);
  }
}

irc::Instant CouncilLinks::next_deadline() const {
  return std::ranges::min_element(peers_, {}, &Peer::call_at)->call_at;
}

void CouncilLinks::call(Id member) {
  const council::Seat& seat = charter_.seat(member);
  const auto opened = [this, member] {
    if (peers_[member].stream->peer_key() != charter_.seat(member).public_key) {
      on_ended(member, "another member answers at its address");
      return;
    }
    assembly_.link_opened(member, steady_now());
    stirred_();
  };
  peers_[member] = {reactor_.connect(
      seat.host, seat.port, &tls_,
      {.opened = opened,
       .received = [this, member](std::string_view bytes) { on_received(member, bytes); },
       .ended =
           [this, member](const net::Stream::End& end) {
             on_ended(member, end.untrusted ? "a stranger answers at its address" : end.reason);
           }})};
}

void CouncilLinks::answer(io::Descriptor socket) {
  if (callers_.size() == caller_limit) take_caller(*callers_.front())->close();
  struct Call {
    const net::Stream* stream = nullptr;
    Id member = 0;  // Once it is known.
  };
  const auto call = std::make_shared<Call>();
  callers_.push_back(reactor_.secure(
      std::move(socket), tls_,
      {.opened = [this, call] { call->member = admit(*call->stream); },
       .received = [this, call](std::string_view bytes) { on_received(call->member, bytes); },
       .ended =
           [this, call](const net::Stream::End& end) {
             if (call->member == 0) {
               take_caller(*call->stream);
             } else {
               on_ended(call->member, end.reason);
             }
           }}));
  call->stream = callers_.back().get();
}

Id CouncilLinks::admit(const net::Stream& caller) {
  const std::shared_ptr<net::Stream> stream = take_caller(caller);
  for (Id member = 1; member < charter_.self; ++member) {
    if (caller.peer_key() != charter_.seat(member).public_key) continue;
    drop(member);  // It has restarted, and we have yet to notice.
    peers_[member].stream = stream;
    assembly_.link_opened(member, steady_now());
    stirred_();
    return member;
  }
  stream->close();
  return 0;
}

std::shared_ptr<net::Stream> CouncilLinks::take_caller(const net::Stream& caller) {
  const auto found = std::ranges::find(callers_, &caller, &std::shared_ptr<net::Stream>::get);
  std::shared_ptr<net::Stream> stream = std::move(*found);
  callers_.erase(found);
  return stream;
}

void CouncilLinks::on_received(Id member, std::string_view bytes) {
  assembly_.receive(member, bytes, steady_now());
  stirred_();
}

void CouncilLinks::on_ended(Id member, const std::string& reason) {
  drop(member);
  assembly_.link_closed(member, reason, steady_now());
  stirred_();
}

void CouncilLinks::drop(Id member) {
  Peer& peer = peers_[member];
  if (peer.stream) peer.stream->close();
  peer = {.call_at = member > charter_.self ? steady_now() + call_interval : irc::never};
}

}  // namespace unsaid::bot
