// What a Client makes of the server's lines. Channels have the server's spelling.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "irc/clock.h"
#include "irc/user.h"

namespace unsaid::irc {

/// The server has let us in.
struct Registered {};

/// We have entered a channel. Its members follow as Arrived.
struct Joined {
  std::string channel;
};

/// We are no longer in a channel.
struct Left {
  std::string channel;
};

struct Arrived {
  std::string channel;
  std::string nick;
};

struct Departed {
  std::string channel;
  std::string nick;
};

struct Renamed {
  std::string channel;
  std::string from;
  std::string to;
};

/// A new message, notice or action that a whole channel saw: not ours, and no replay.
struct Said {
  std::string channel;
  User author;
  std::string text;
  std::string id;  ///< The msgid, if any.
  std::optional<Date> server_time;
};

/// A new private message to us.
struct Whispered {
  User author;
  std::string text;
};

/// Somebody, perhaps we, set or lifted a mute.
struct MuteChanged {
  std::string channel;
  std::string target;
  bool set = false;
  std::string by;
};

/// The channel's mutes have been read from the server afresh.
struct MutesListed {
  std::string channel;
};

/// The channel has no room for another mute.
struct ListFull {
  std::string channel;
};

/// A ban or the like was removed, which may make room for a mute.
struct ListShrank {
  std::string channel;
};

/// Something that the operator should know.
struct Trouble {
  enum class Kind : std::uint8_t {
    passing,  ///< The connection goes on.
    broken,   ///< The connection must be closed, and may be tried again.
    refused,  ///< The same, but the server objects to our nickname or credentials.
    unfit,    ///< The server lacks something that we cannot do without.
  };

  Kind kind;
  std::string reason;
};

using Event = std::variant<Registered, Joined, Left, Arrived, Departed, Renamed, Said, Whispered,
                           MuteChanged, MutesListed, ListFull, ListShrank, Trouble>;
using Events = std::vector<Event>;

}  // namespace unsaid::irc
