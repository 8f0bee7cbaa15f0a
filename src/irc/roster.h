#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "irc/events.h"
#include "irc/features.h"
#include "irc/message.h"
#include "irc/modes.h"

namespace unsaid::irc {

/// A mute that is in force, whoever set it.
struct ListedMute {
  ModeChange change;   ///< As the server spells it.
  std::string setter;  ///< A nickname, or empty if the server does not say or names a server.
};

/// A channel that we are in. The keys of its maps are folded.
struct Channel {
  std::string name;
  Date joined;  ///< By the server's clock.
  std::unordered_map<std::string, User> members;
  std::map<std::string, ListedMute, std::less<>> mutes;  ///< By target.

  bool members_known = false;  ///< WHO has been answered.
  bool members_stale = false;  ///< The server has left out something that WHO would tell.
  Instant next_who;

  enum class List : std::uint8_t { unknown, requested, known };
  List list = List::unknown;  ///< Whether `mutes` is complete.
};

/// What the server sends unasked, by its capabilities.
struct Tracking {
  bool accounts = false;      ///< extended-join
  bool all_prefixes = false;  ///< multi-prefix
};

/// Who is in our channels, and who is muted there.
class Roster {
 public:
  /// Past these, further members and mutes are not tracked.
  static constexpr std::size_t member_limit = 100'000;
  static constexpr std::size_t mute_limit = 10'000;

  using Channels = std::map<std::string, Channel, std::less<>>;

  /// `features` must outlive it.
  explicit Roster(const Features& features) : features_(features) {}

  /// Starts to follow a channel that we have joined.
  void enter(std::string_view name, Date joined, Events& events);
  void leave(std::string_view name, Events& events);

  /// Follows any message. Those about other channels change nothing.
  void receive(const Message& message, Tracking tracking, Events& events);

  /// Null if there is none. Pointers last until the next change.
  Channel* channel(std::string_view name);
  const Channel* channel(std::string_view name) const;
  const User* member(const Channel& channel, std::string_view nick) const;

  Channels& channels() { return channels_; }
  const Channels& channels() const { return channels_; }

  /// The sender of a message, with what the message itself says of them. A member is updated.
  User sender(const Message& message, Channel* channel, bool account_tags);

 private:
  void on_numeric(const Message& message, Events& events);
  void on_names(const Message& message, Events& events);
  void on_who(const Message& message, Events& events);
  void on_listed(const Message& message, char mode, std::size_t first);
  void on_join(const Message& message, Tracking tracking, Events& events);
  void on_mode(const Message& message, Tracking tracking, Events& events);
  void on_user_change(const Message& message, Channel& channel, Events& events);
  User* admit(Channel& channel, Source source, Events& events);
  void remove(Channel* channel, std::string_view nick, Events& events);
  void add_prefixes(User& user, std::string_view symbols) const;
  std::optional<std::string> note_mute(Channel& channel, const ModeChange& change,
                                       std::string_view setter);

  const Features& features_;
  Channels channels_;
};

}  // namespace unsaid::irc
