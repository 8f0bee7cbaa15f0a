#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "guard/context.h"
#include "guard/delegate.h"
#include "guard/reply.h"
#include "guard/room.h"
#include "irc/line_splitter.h"

namespace unsaid::guard {

struct Setup {
  std::string server;  ///< Its name, for people.
  irc::ClientSettings client;
  config::Settings settings;

  /// Reads the settings again. It throws if they are wrong or need a restart.
  std::function<config::Settings()> reread;

  std::optional<council::Charter> charter;
};

/// The whole bot but for sockets and clocks. It reaches the world through a store and its Output.
/// After any call, take the output and ask for the next deadline.
class Guard {
 public:
  /// `store` must outlive it. Only this call lets a StoreError out.
  Guard(Setup setup, store::Store& store, irc::Now now);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

  void connected(irc::Now now);
  void disconnected(irc::Now now);

  /// Takes bytes from the server, in pieces of any size.
  void receive(std::string_view bytes, irc::Now now);

  void tick(irc::Now now);
  irc::Instant next_deadline() const { return next_deadline_; }

  /// Runs a command with every privilege. `actor` is for the record.
  Reply execute(std::string_view line, const std::string& actor, irc::Now now);

  /// Says goodbye to the server. Running mutes stay, to be lifted after the next start.
  void leave(irc::Now now);

  /// Whether anybody wants Output::verdicts.
  void set_watched(bool watched) { context_.watched = watched; }

  /// Null unless the bot sits on a council. Call `tick` after giving it news of its links.
  council::Assembly* council() const { return context_.council; }

  Output take_output();

  // For the commands.

  Context& context() { return context_; }
  const std::string& server() const { return server_; }
  std::deque<Room>& rooms() { return rooms_; }
  Room* room(std::string_view name);

  /// Why the last commit failed, if it did.
  const std::optional<std::string>& store_failure() const { return store_failure_; }

  /// Runs `work`, and saves all that it changed in the rooms, as one commit. If that throws, the
  /// changes are undone.
  void commit(const std::function<void()>& work);

  /// Takes up the settings afresh, or throws and changes nothing.
  void reload();

 private:
  void handle(irc::Event event);
  void note_store_failure(const store::StoreError& error);
  bool needs_saving() const;
  void settle();
  void settle_soon();
  void act();
  bool send_modes();
  void sweep();
  void sweep_store();
  void set_retention();

  Context context_;
  std::string server_;
  irc::ClientSettings client_settings_;
  std::function<config::Settings()> reread_;
  std::deque<Room> rooms_;
  std::optional<Delegate> delegate_;
  irc::ReplayFilter replays_;
  irc::LineSplitter splitter_{irc::line_limit};
  std::optional<std::string> store_failure_;
  irc::Instant next_attempt_;  // To save, while the store fails.
  irc::Instant gather_until_ = irc::never;
  irc::Instant settle_by_ = irc::never;
  irc::Instant next_sweep_;
  irc::Instant next_store_sweep_;
  std::string sweep_failure_;  // The last that was logged.
  irc::Instant next_deadline_;
  std::size_t next_room_ = 0;  // They take turns to send.
};

}  // namespace unsaid::guard
