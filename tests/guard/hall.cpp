#include "hall.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "support/transcript.h"
#include "text/lines.h"

namespace unsaid::guard {
namespace {

using namespace std::chrono_literals;
using council::Id;

constexpr std::array<Id, 4> ids{1, 2, 3, 4};

std::string nick_of(Id id) {
  return fmt::format("m{}", id);
}

std::string from(std::string_view nick, std::string_view rest) {
  return fmt::format(":{0}!{0}@{0}.host {1}\r\n", nick, rest);
}

Id take_id(std::string_view& input) {
  return static_cast<Id>(text::parse_unsigned(text::take_word(input)).value_or(0));
}

}  // namespace

Hall::Hall(config::Settings settings)
    : settings_(std::move(settings)),
      now_{irc::Instant(24h), std::chrono::sys_days(std::chrono::year(2030) / 1 / 1) - 20s} {
  for (const Id id : ids) start(id);
  advance(20s);
}

void Hall::play(std::string_view script) {
  test::expect_transcript(script, [this](char kind, auto input) { return step(kind, input); });
}

void Hall::teach(Id member, std::string_view line) {
  Examiner& examiner = guard(member).room("#room")->examiner();
  Verdict verdict{};
  examiner.history().record(std::array{examiner.read(line).line}, {&verdict, 1});
}

std::vector<std::string> Hall::step(char kind, std::string_view input) {
  if (kind == ':') {
    const std::string_view nick = text::take_word(input);
    std::string time = format_time(std::chrono::floor<Seconds>(now_.date));
    time.insert(time.size() - 1, fmt::format(".{:03}", ++lines_));
    broadcast(fmt::format("@msgid={};time={} {}", lines_, time,
                          from(nick, fmt::format("PRIVMSG #room :{}", text::trim(input)))));
  } else if (kind == '>') {
    if (const std::size_t lift = input.find(" -b "); lift != std::string_view::npos) {
      bans_.erase(std::string(input.substr(lift + 4)));
    }
    broadcast(fmt::format("{}\r\n", input));
  } else if (kind == '+') {
    advance(Seconds(take_id(input)));
  } else if (const Id id = take_id(input); kind == '$') {
    const Reply reply = guard(id).execute(input, "root", now_);
    if (reply.status != Reply::Status::ok) seen_.push_back("= error: " + reply.error);
    for (const Row& row : reply.rows) seen_.push_back("= " + row.text);
  } else if (input == " kill") {
    kill(id);
  } else if (input == " start") {
    start(id);
  } else {
    members_[id].frozen = input == " freeze";
    members_[id].lagging = input == " lag";
  }
  settle();
  return std::exchange(seen_, {});
}

void Hall::start(Id id) {
  const std::string nick = nick_of(id);
  broadcast(from(nick, "JOIN #room") + ":s MODE #room +o " + nick + "\r\n");
  Member& member = members_[id];
  member.guard = std::make_unique<Guard>(
      Setup{.server = "test",
            .client = {{.nick = nick}, {{"#room"}}, {.burst = 1000}},
            .settings = settings_,
            .charter =
                council::Charter{.seats = std::vector<council::Seat>(4, {"host", 1}), .self = id}},
      *member.store, now_);
  member.guard->connected(now_);
  std::string names = "bob!bob@bob.host cat!cat@cat.host @ann!ann@ann.host";
  for (const Id other : ids) {
    if (!members_[other].guard) continue;
    names += fmt::format(" @{0}!{0}@{0}.host", nick_of(other));
    if (other == id) continue;
    guard(other).council()->link_opened(id, now_.instant);
    guard(id).council()->link_opened(other, now_.instant);
  }
  member.from_server = fmt::format(
      ":s CAP * LS :{3}\n:s CAP * ACK :{3}\n"
      ":s 001 {0} :Hi\n:s 005 {0} EXTBAN=,m :x\n:s 376 {0} :End\n{1}:s 353 {0} = #room :{2}\n"
      ":s 315 {0} #room :End\n",
      nick, from(nick, "JOIN #room"), names, "draft/message-redaction message-tags");
  settle();
}

void Hall::kill(Id id) {
  members_[id] = {.store = std::move(members_[id].store)};
  broadcast(from(nick_of(id), "QUIT :Gone"));
  for (const Id other : ids) {
    if (members_[other].guard) guard(other).council()->link_closed(id, "gone", now_.instant);
  }
}

// Time passes from one deadline to the next, so a deadline that is missing shows.
void Hall::advance(Seconds time) {
  for (const irc::Instant end = now_.instant + time; now_.instant < end;) {
    irc::Instant next = end;
    for (const Member& member : members_) {
      if (member.runs()) next = std::min(next, member.guard->next_deadline());
    }
    next = std::max(next, now_.instant + 1ms);
    now_ = {next, now_.date + std::chrono::round<irc::Date::duration>(next - now_.instant)};
    for (const Member& member : members_) {
      if (member.runs() && member.guard->next_deadline() <= next) member.guard->tick(now_);
    }
    settle();
  }
}

void Hall::settle() {
  while (std::ranges::count_if(ids, [this](Id id) { return exchange(id); }) > 0) {
  }
}

/// Gives a member what has come for it, passes on what it sends, and says whether there was any.
bool Hall::exchange(Id id) {
  Member& member = members_[id];
  if (!member.runs()) return false;
  if (!member.from_server.empty()) guard(id).receive(std::exchange(member.from_server, {}), now_);
  for (const Id other : ids) {
    if (member.from_members[other].empty()) continue;
    guard(id).council()->receive(other, std::exchange(member.from_members[other], {}),
                                 now_.instant);
    guard(id).tick(now_);
  }
  const Output output = guard(id).take_output();
  member.to_server += output.bytes;
  const std::string read = member.lagging ? "" : std::exchange(member.to_server, {});
  for (std::string_view bytes = read; !bytes.empty();) {
    serve(nick_of(id), text::take_line(bytes));
  }
  std::size_t sent = read.size();
  for (const Id to : ids) {
    members_[to].from_members[id] += output.mail.bytes[to];
    sent += output.mail.bytes[to].size();
  }
  return sent > 0;
}

void Hall::serve(const std::string& nick, std::string_view line) {
  const irc::Message message = irc::parse(line).value_or(irc::Message());
  const auto inbox_of = [this](std::string_view name) -> std::string& {
    return members_.at(static_cast<Id>(name.back() - '0')).from_server;
  };
  const std::string mask(message.param(2));
  bool shown = message.command == "NOTICE";
  if (message.command == "PING") {
    inbox_of(nick) += ":s PONG s\r\n";
  } else if (message.command == "PRIVMSG") {
    inbox_of(message.param(0)) += from(nick, line);
  } else if (message.command == "REDACT") {
    redacted_.emplace_back(message.param(1));
  } else if (line == "MODE #room +b") {
    for (const auto& [ban, setter] : bans_) {
      inbox_of(nick) += fmt::format(":s 367 {} #room {} {} 1\r\n", nick, ban, setter);
    }
    inbox_of(nick) += fmt::format(":s 368 {} #room :End\r\n", nick);
  } else if (message.command == "MODE" && !mask.empty()) {
    // Servers do not pass on a change that changes nothing.
    shown =
        message.param(1).front() == '+' ? bans_.emplace(mask, nick).second : bans_.erase(mask) > 0;
    if (shown) broadcast(from(nick, line));
  }
  if (shown) seen_.push_back(fmt::format("< {} {}", nick, line));
}

void Hall::broadcast(const std::string& line) {
  for (Member& member : members_) {
    if (member.guard) member.from_server += line;
  }
}

}  // namespace unsaid::guard
