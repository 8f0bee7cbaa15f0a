// The operators' commands. One table serves the console, private messages, help and Tab.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "guard/guard.h"
#include "guard/reply.h"

namespace unsaid::guard {

struct Caller {
  std::string name;                 ///< For the record.
  const irc::User* user = nullptr;  ///< Null for the console, which may do anything.
};

/// A command's arguments, checked.
struct Call {
  Guard& guard;
  const Caller& caller;

  /// The channel that was named, or else all those where the caller may use the command.
  std::vector<Room*> rooms;
  bool channel_named = false;
  std::string_view word;  ///< NICK or COMMAND.
  std::string_view text;
  Seconds duration{};
  std::size_t count = 0;

  Room& room() const { return *rooms.front(); }
  Context& context() const { return guard.context(); }
};

enum class Privilege : std::uint8_t { anyone, channel_op, console };

struct Command {
  std::string_view name;

  /// Of CHANNEL, NICK, COMMAND, COUNT, DURATION and TEXT, in brackets where optional.
  std::string_view parameters;
  std::string_view help;
  Privilege privilege;

  /// Throws text::InputError for a mistake of the caller's, and anything else for a failure.
  Rows (*run)(const Call& call);
  Reply::Sequel sequel = Reply::Sequel::none;
};

std::span<const Command> commands();

/// Null if there is none. Case does not matter.
const Command* find_command(std::string_view name);

Reply run_command(Guard& guard, std::string_view line, const Caller& caller);

/// Runs a private message as a command, and queues the answer.
void answer_whisper(Guard& guard, const irc::Whispered& whispered);

// In status_commands.cpp.
Rows status(const Call& call);
Rows show_log(const Call& call);
Rows reload(const Call& call);

// In people_commands.cpp.
Rows why(const Call& call);
Rows strikes(const Call& call);
Rows mute(const Call& call);
Rows unmute(const Call& call);
Rows pardon(const Call& call);

/// Whom a NICK stands for: a member, a recent offender, or a person written out.
struct Subject {
  std::string nick;
  std::string person;
  const irc::User* member = nullptr;
};

/// Throws text::InputError if the bot knows of nobody by that name.
Subject subject_of(const Call& call);

// In channel_commands.cpp.
Rows check(const Call& call);
Rows forget(const Call& call);
Rows allow(const Call& call);
Rows disallow(const Call& call);
Rows exempt(const Call& call);
Rows unexempt(const Call& call);
Rows pause(const Call& call);
Rows resume(const Call& call);

}  // namespace unsaid::guard
