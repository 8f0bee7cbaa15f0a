#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "irc/clock.h"
#include "irc/events.h"
#include "irc/features.h"
#include "irc/joiner.h"
#include "irc/outbox.h"
#include "irc/registration.h"
#include "irc/replay_filter.h"
#include "irc/roster.h"

namespace unsaid::irc {

struct ClientSettings {
  Login login;
  std::vector<WantedChannel> channels;
  Pace pace;
  bool needs_ids = false;  ///< A server whose messages lack `msgid` or `server-time` is unfit.
};

/// One connection to a server, as a state machine: lines and the time go in, events and bytes come
/// out. It registers, stays in its channels, knows their members and mutes, and answers pings.
class Client {
 public:
  /// After this much silence it pings the server, and after as much again it gives up.
  static constexpr std::chrono::seconds patience{60};

  /// Starts to register. `replays` must outlive it.
  Client(const ClientSettings& settings, ReplayFilter& replays, Instant now);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Takes one line without its ending. Any bytes are safe.
  void receive(std::string_view line, Now now, Events& events);

  /// Does what is due, and sends what the pace allows of Lane::control. Call it after a run of
  /// `receive`, and at `next_deadline`.
  void tick(Instant now, Events& events);
  Instant next_deadline() const;

  /// Queues a NOTICE, cut to a length that the server can pass on whole.
  bool notice(Lane lane, std::string_view target, std::string_view text);

  /// Queues the removal of a message, if the server offers that.
  void redact(std::string_view channel, std::string_view id, std::string_view reason);

  /// Has the channel's mutes read again. MutesListed follows, if we are an operator.
  void relist(std::string_view channel);

  Outbox& outbox() { return outbox_; }
  const Roster& roster() const { return roster_; }
  const Features& features() const { return features_; }
  const std::string& nick() const { return nick_; }
  bool registered() const { return registration_.done(); }
  bool is_operator(const Channel& channel) const;

  /// Whether the server has any way to tell us somebody's account.
  bool sees_accounts() const;

 private:
  void on_welcome(const Message& message, Now now, Events& events);
  void on_numeric(const Message& message, Instant now, Events& events);
  void on_own_move(const Message& message, Now now, Events& events);
  void on_text(const Message& message, Events& events);
  void on_probe(const Message& message, Events& events);
  void on_failure(const Message& message, Events& events);
  void keep_alive(Instant now, Events& events);
  void query(Channel& channel, Instant now);
  bool is_us(std::string_view nick) const { return features_.same(nick, nick_); }

  Features features_;
  Registration registration_;
  Roster roster_{features_};
  Joiner joiner_;
  Outbox outbox_;
  ReplayFilter& replays_;

  std::string wanted_nick_;
  std::string nick_;
  Date welcomed_;
  Instant started_;
  Instant heard_;
  Instant join_from_ = never;  // Joining waits for the server to list its features.
  Instant next_nick_attempt_ = never;
  Instant next_who_ = never;
  bool needs_ids_;
  bool pinged_ = false;
  bool told_of_redaction_ = false;
};

}  // namespace unsaid::irc
