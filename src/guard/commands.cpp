#include "guard/commands.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "text/input_error.h"
#include "text/lines.h"
#include "text/printable.h"
#include "text/spelling.h"

namespace unsaid::guard {
namespace {

using enum Privilege;
using text::InputError;

constexpr std::size_t most_chat_rows = 8;

/// Past this many waiting replies, only ops get more, so that others cannot keep the bot busy.
constexpr std::size_t most_public_replies = 3;

Rows help(const Call& call);

Rows nothing(const Call& /*call*/) {
  return {};
}

constexpr auto table = std::to_array<Command>({
    {"status", "[CHANNEL]", "Show the connection, the channels and their mutes", channel_op,
     status},
    {"watch", "", "Show each verdict as it is made", console, nothing, Reply::Sequel::watch},
    {"check", "CHANNEL TEXT", "Judge a line without recording it", channel_op, check},
    {"why", "CHANNEL NICK", "Show somebody's strikes and last offence", channel_op, why},
    {"strikes", "[CHANNEL]", "In a private message: show your own strikes", anyone, strikes},
    {"mute", "CHANNEL NICK DURATION", "Mute somebody, for a time such as 1m", channel_op, mute},
    {"unmute", "CHANNEL NICK", "Lift a mute; the strikes stay", channel_op, unmute},
    {"pardon", "CHANNEL NICK", "Lift a mute, and clear the strikes and flood counts", channel_op,
     pardon},
    {"forget", "CHANNEL TEXT", "Let a line be said once more", channel_op, forget},
    {"allow", "CHANNEL [TEXT]", "Let a line be repeated, or list such lines", channel_op, allow},
    {"disallow", "CHANNEL TEXT", "Undo allow", channel_op, disallow},
    {"exempt", "CHANNEL [NICK]", "Let a member, an account or a mask repeat, or list them",
     channel_op, exempt},
    {"unexempt", "CHANNEL NICK", "Undo exempt", channel_op, unexempt},
    {"pause", "[CHANNEL]", "Give no strikes, but go on learning lines", channel_op, pause},
    {"resume", "[CHANNEL]", "Undo pause", channel_op, resume},
    {"reload", "", "Read the settings file again", console, reload},
    {"log", "[CHANNEL] [COUNT]", "Show who did what, and when", channel_op, show_log},
    {"help", "[COMMAND]", "List the commands", anyone, help},
    {"quit", "", "Leave the console; the bot runs on", console, nothing, Reply::Sequel::quit},
});

std::string usage_of(const Command& command) {
  return std::string(text::trim(fmt::format("{} {}", command.name, command.parameters)));
}

const Command& command_named(std::string_view name) {
  if (const Command* const command = find_command(name)) return *command;
  std::array<std::string_view, table.size()> names;
  std::ranges::transform(table, names.begin(), &Command::name);
  throw InputError(fmt::format("there is no command {}; the nearest is '{}', and 'help' lists all",
                               text::quote(name), text::nearest(name, names)));
}

/// The member list is the authority, so a nickname carries nothing from its last holder.
bool is_op(Guard& guard, const irc::User& user, Room& room) {
  const irc::User* const member = room.warden().member(user.nick);
  return member != nullptr && member->user == user.user && member->host == user.host &&
         guard.context().client->features().is_operator(member->modes);
}

bool is_op_anywhere(Guard& guard, const irc::User& user) {
  return std::ranges::any_of(guard.rooms(), [&](Room& room) { return is_op(guard, user, room); });
}

Rows help(const Call& call) {
  const auto row_of = [](const Command& command, std::size_t width) {
    const std::string usage = usage_of(command);
    return Row{fmt::format("{:{}}  {}", usage, width, command.help),
               {{"usage", usage}, {"help", std::string(command.help)}}};
  };
  if (!call.word.empty()) return {row_of(command_named(call.word), 0)};
  Rows rows;
  if (call.caller.user == nullptr) {
    for (const Command& command : table) rows.push_back(row_of(command, 26));
    return rows;
  }
  const Privilege held = is_op_anywhere(call.guard, *call.caller.user) ? channel_op : anyone;
  std::string names;
  for (const Command& command : table) {
    if (command.privilege <= held) names.append(names.empty() ? "" : ", ").append(command.name);
  }
  return {{fmt::format("Commands: {}. 'help COMMAND' explains one.", names)}};
}

void take_argument(std::string_view parameter, std::string_view& line, Call& call) {
  if (parameter == "TEXT" || parameter == "DURATION") {
    call.text = text::trim(std::exchange(line, {}));
    if (parameter == "TEXT") return;
    call.duration = text::parse_duration(call.text).value_or(Seconds(0));
    if (call.duration > Seconds(0)) return;
    throw InputError(text::quote(call.text) + " is no duration; write one such as 30s, 5m or 1h");
  }
  const std::string_view word = text::take_word(line);
  if (parameter == "CHANNEL") {
    Room* const room = call.guard.room(word);
    if (room == nullptr) throw InputError(text::quote(word) + " is not one of the bot's channels");
    call.rooms = {room};
    call.channel_named = true;
  } else if (parameter == "COUNT") {
    call.count = text::parse_unsigned(word).value_or(0);
    if (call.count == 0 || call.count > 1000) throw InputError("COUNT is a number from 1 to 1000");
  } else {
    call.word = word;
  }
}

void take_arguments(const Command& command, std::string_view line, Call& call) {
  const auto refuse = [&] { throw InputError("usage: " + usage_of(command)); };
  for (std::string_view parameters = command.parameters; !parameters.empty();) {
    std::string_view parameter = text::take_word(parameters);
    const bool optional = text::take_prefix(parameter, "[");
    if (optional) parameter.remove_suffix(1);
    line = text::trim(line);
    if (line.empty() && !optional) refuse();
    const bool count_instead = optional && !parameters.empty() && text::parse_unsigned(line);
    if (!line.empty() && !count_instead) take_argument(parameter, line, call);
  }
  if (!text::trim(line).empty()) refuse();
}

void authorise(const Command& command, Call& call) {
  const irc::User* const user = call.caller.user;
  if (user == nullptr || command.privilege == anyone) return;
  if (command.privilege == console) throw InputError("that command is for the console only");
  std::erase_if(call.rooms, [&](Room* room) { return !is_op(call.guard, *user, *room); });
  if (call.rooms.empty()) throw InputError("that command is for the channel's ops only");
}

}  // namespace

std::span<const Command> commands() {
  return table;
}

const Command* find_command(std::string_view name) {
  const auto* const found = std::ranges::find(table, text::lower_ascii(name), &Command::name);
  return found == table.end() ? nullptr : found;
}

Reply run_command(Guard& guard, std::string_view line, const Caller& caller) {
  try {
    const Command& command = command_named(text::take_word(line));
    Call call{guard, caller};
    for (Room& room : guard.rooms()) call.rooms.push_back(&room);
    take_arguments(command, line, call);
    authorise(command, call);
    return {.rows = command.run(call), .sequel = command.sequel};
  } catch (const InputError& error) {
    return {Reply::Status::bad_input, error.what()};
  } catch (const std::runtime_error& error) {
    return {Reply::Status::failed, error.what()};
  }
}

void answer_whisper(Guard& guard, const irc::Whispered& whispered) {
  irc::Client& client = *guard.context().client;
  const irc::User& author = whispered.author;
  if (!is_op_anywhere(guard, author)) {
    // To answer chatter could start an endless exchange with another bot.
    std::string_view line = whispered.text;
    if (find_command(text::take_word(line)) == nullptr) return;
    if (client.outbox().waiting(irc::Lane::reply) >= most_public_replies) return;
  }
  const std::string name = fmt::format("{} ({})", author.nick, person_of(author));
  Reply reply = run_command(guard, whispered.text, {name, &author});
  if (reply.status != Reply::Status::ok) reply.rows = {{"Sorry, " + reply.error}};
  if (reply.rows.size() > most_chat_rows) {
    const std::size_t rest = reply.rows.size() - most_chat_rows + 1;
    reply.rows.resize(most_chat_rows);
    reply.rows.back() = {fmt::format("...and {} more, which the console shows.", rest)};
  }
  for (const Row& row : reply.rows) {
    client.notice(irc::Lane::reply, author.nick, text::printable(row.text));
  }
}

}  // namespace unsaid::guard
