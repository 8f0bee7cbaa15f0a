#pragma once

#include <deque>
#include <string_view>

#include "council/assembly.h"
#include "guard/room.h"

namespace unsaid::guard {

/// A bot's seat on a council: it carries business between the assembly and the rooms.
class Delegate {
 public:
  /// Sets `context.council`. `context` and `rooms` must outlive it.
  Delegate(council::Charter charter, Context& context, std::deque<Room>& rooms);

  /// Lets the assembly do what is due, and has the rooms act on it.
  void confer();

  /// Takes up reloaded settings.
  void configure() { assembly_.set_terms(terms()); }

  /// Says whether a private message was for the council, and is dealt with.
  bool take(const irc::Whispered& whispered);

  /// Follows any event, before the rooms do.
  void follow(const irc::Event& event);

  /// Call it when we can no longer see who holds which nickname.
  void lose_sight();

 private:
  council::Terms terms() const;
  std::vector<council::RunningMute> mutes_of(const council::Subject& subject, irc::Instant now);
  void adopt(const council::Subject& subject, const council::RunningMute& running);
  void revoke(std::string_view nick);
  bool is_in_sight(std::string_view nick) const;
  Room& room_of(const council::Subject& subject);

  Context& context_;
  std::deque<Room>& rooms_;
  council::Assembly assembly_;
};

}  // namespace unsaid::guard
