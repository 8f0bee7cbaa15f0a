#include "irc/client.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "irc/mute_syntax.h"

namespace unsaid::irc {
namespace {

using namespace std::chrono_literals;

// The server passes a notice on with our nick!user@host in front, within the same 512 bytes.
constexpr std::size_t most_notice_bytes = 380;

constexpr auto who_interval = 30s;

/// No capability says whether messages have IDs, so we send one to ourselves.
constexpr const char* probe = "unsaid-probe";

bool is_join_refusal(int numeric) {
  return numeric == 403 || numeric == 405 || numeric == 437 || (numeric >= 470 && numeric <= 480) ||
         numeric == 489 || numeric == 520;
}

}  // namespace

Client::Client(const ClientSettings& settings, ReplayFilter& replays, Instant now)
    : registration_(settings.login),
      joiner_(settings.channels, features_),
      outbox_(settings.pace),
      replays_(replays),
      wanted_nick_(settings.login.nick),
      nick_(wanted_nick_),
      started_(now),
      heard_(now),
      needs_ids_(settings.needs_ids) {
  replays_.disconnected();
  for (const std::string& line : registration_.start()) outbox_.send(line, now);
}

void Client::receive(std::string_view line, Now now, Events& events) {
  heard_ = now.instant;
  pinged_ = false;
  const std::optional<Message> parsed = parse(line);
  if (!parsed) return;
  const Message& message = *parsed;
  const std::string& command = message.command;

  if (command == "PING") {
    outbox_.send(format("PONG", {std::string(message.param(0))}), now.instant);
  } else if (command == "ERROR") {
    // ngIRCd and InspIRCd say this of a wrong password, and send no numeric.
    const bool denied = !registered() && matches("*access denied*", line, CaseMapping::ascii);
    events.emplace_back(Trouble{denied ? Trouble::Kind::refused : Trouble::Kind::broken,
                                fmt::format("the server says: {}", message.last_param())});
  } else if (!registered() || command == "CAP") {
    const bool was_registered = registered();
    for (const std::string& answer : registration_.receive(message, events)) {
      outbox_.send(answer, now.instant);
    }
    if (registered() && !was_registered) on_welcome(message, now, events);
  } else if (command == "PRIVMSG" || command == "NOTICE") {
    on_text(message, events);
  } else if (command == "BATCH") {
    replays_.on_batch(message);
  } else if (command == "FAIL") {
    on_failure(message, events);
  } else if (!replays_.in_history(message)) {
    on_numeric(message, now.instant, events);
    on_own_move(message, now, events);
    roster_.receive(
        message, {registration_.has("extended-join"), registration_.has("multi-prefix")}, events);
  }
}

void Client::on_welcome(const Message& message, Now now, Events& events) {
  nick_ = message.param(0);
  features_.server_name = message.source;
  welcomed_ = start_of_news(message, now.date);
  join_from_ = now.instant + 10s;
  if (!is_us(wanted_nick_)) next_nick_attempt_ = now.instant + patience;
  outbox_.forgive();  // Servers start to count from here.
  events.emplace_back(Registered{});
  if (needs_ids_) outbox_.queue(Lane::control, format("PRIVMSG", {nick_, probe}));
}

void Client::on_numeric(const Message& message, Instant now, Events& events) {
  const int numeric = message.numeric();
  if (numeric == 5) {  // RPL_ISUPPORT
    for (std::size_t i = 1; i + 1 < message.params.size(); ++i) features_.apply(message.params[i]);
  } else if (numeric == 376 || numeric == 422) {  // RPL_ENDOFMOTD, ERR_NOMOTD
    join_from_ = std::min(join_from_, now);
  } else if (is_join_refusal(numeric)) {
    joiner_.refused(message.param(1), message.last_param(), events);
  }
}

void Client::on_own_move(const Message& message, Now now, Events& events) {
  const std::string& command = message.command;
  const std::string_view actor = split_source(message.source).nick;
  const std::string_view channel = message.param(0);
  if (command == "JOIN" && is_us(actor) && joiner_.wants(channel)) {
    joiner_.joined(channel, now.instant);
    roster_.enter(channel, start_of_news(message, now.date), events);
  } else if ((command == "PART" && is_us(actor)) ||
             (command == "KICK" && is_us(message.param(1)))) {
    if (roster_.channel(channel) == nullptr) return;
    joiner_.removed(channel, now.instant);
    roster_.leave(channel, events);
    events.emplace_back(Trouble{
        Trouble::Kind::passing,
        fmt::format("{}: {}; will rejoin", channel,
                    command == "KICK" ? fmt::format("kicked by {}", actor) : "made to leave")});
  } else if (command == "INVITE" && is_us(message.param(0))) {
    joiner_.invited(message.param(1));
  } else if (command == "NICK" && is_us(actor)) {
    nick_ = message.param(0);
    next_nick_attempt_ = is_us(wanted_nick_) ? never : now.instant + patience;
  } else if ((command == "NICK" || command == "QUIT") && features_.same(actor, wanted_nick_)) {
    if (!is_us(wanted_nick_)) next_nick_attempt_ = now.instant;
  }
}

void Client::on_text(const Message& message, Events& events) {
  if (message.params.size() < 2) return;
  if (is_us(split_source(message.source).nick)) {
    if (needs_ids_ && message.params[1] == probe) on_probe(message, events);
    return;
  }
  const bool account_tags = registration_.has("account-tag");
  const std::string& text = message.params[1];
  // A line to "@#room" reached only the ops. It is for neither of these branches.
  if (Channel* const channel = roster_.channel(message.param(0))) {
    if (replays_.is_replay(message, channel->joined)) return;
    events.emplace_back(Said{channel->name, roster_.sender(message, channel, account_tags), text,
                             std::string(message.tag("msgid").value_or("")),
                             message.server_time()});
  } else if (is_us(message.param(0)) && message.command == "PRIVMSG") {
    if (text.starts_with('\1') || replays_.is_replay(message, welcomed_)) return;
    events.emplace_back(Whispered{roster_.sender(message, nullptr, account_tags), text});
  }
}

void Client::on_probe(const Message& message, Events& events) {
  needs_ids_ = false;
  std::string missing = message.tag("msgid") ? "" : "msgid";
  if (!message.server_time()) missing += missing.empty() ? "server-time" : " or server-time";
  if (missing.empty()) return;
  events.emplace_back(
      Trouble{Trouble::Kind::unfit,
              fmt::format("this server gives messages no {}, without which the members of a "
                          "council cannot tell which line they are voting on",
                          missing)});
}

void Client::on_failure(const Message& message, Events& events) {
  if (message.param(0) != "REDACT" || std::exchange(told_of_redaction_, true)) return;
  events.emplace_back(Trouble{Trouble::Kind::passing,
                              fmt::format("cannot redact a line: {}", message.last_param())});
}

void Client::tick(Instant now, Events& events) {
  keep_alive(now, events);
  if (now >= next_nick_attempt_) {
    outbox_.queue(Lane::control, format("NICK", {wanted_nick_}));
    next_nick_attempt_ = now + patience;
  }
  next_who_ = never;
  for (auto& [key, channel] : roster_.channels()) query(channel, now);
  if (now >= join_from_) joiner_.tick(now, outbox_);
  outbox_.release(Lane::control, now);
}

void Client::keep_alive(Instant now, Events& events) {
  if (!registered() && now >= started_ + patience) {
    events.emplace_back(
        Trouble{Trouble::Kind::broken, "the server did not let us in for a minute"});
  } else if (now >= heard_ + 2 * patience) {
    events.emplace_back(Trouble{Trouble::Kind::broken, "the server was silent for two minutes"});
  } else if (now >= heard_ + patience && !std::exchange(pinged_, true)) {
    outbox_.send("PING unsaid", now);
  }
}

void Client::query(Channel& channel, Instant now) {
  if (outbox_.waiting(Lane::control) + 3 > Outbox::lane_limit) return;
  if (channel.members_stale && now >= channel.next_who) {
    std::vector<std::string> params{channel.name};
    if (features_.whox) params.emplace_back("%cuhnfa");
    outbox_.queue(Lane::control, format("WHO", std::move(params)));
    channel.members_stale = false;
    channel.next_who = now + who_interval;
  }
  if (channel.members_stale) next_who_ = std::min(next_who_, channel.next_who);

  // Some servers show the list, and changes to it, only to operators.
  if (!is_operator(channel)) {
    channel.list = Channel::List::unknown;
  } else if (channel.list == Channel::List::unknown) {
    channel.list = Channel::List::requested;
    outbox_.queue(Lane::control, format("MODE", {channel.name}));
    outbox_.queue(Lane::control, format("MODE", {channel.name, {'+', mute_mode(features_)}}));
  }
}

Instant Client::next_deadline() const {
  if (!registered()) return started_ + patience;
  const Instant join = std::max({join_from_, joiner_.next_deadline(), outbox_.ready_at()});
  return std::min({heard_ + (pinged_ ? 2 : 1) * patience, next_nick_attempt_, next_who_, join,
                   outbox_.idle() ? never : outbox_.ready_at()});
}

bool Client::notice(Lane lane, std::string_view target, std::string_view text) {
  const std::size_t room = most_notice_bytes - std::min(target.size(), most_notice_bytes);
  return outbox_.queue(lane, format("NOTICE", {std::string(target), std::string(cut(text, room))}));
}

void Client::redact(std::string_view channel, std::string_view id, std::string_view reason) {
  if (id.empty() || !registration_.has("draft/message-redaction") ||
      !registration_.has("message-tags")) {
    return;
  }
  outbox_.queue(Lane::redaction,
                format("REDACT", {std::string(channel), std::string(id), std::string(reason)}));
}

void Client::relist(std::string_view channel) {
  Channel* const found = roster_.channel(channel);
  if (found != nullptr && found->list == Channel::List::known) found->list = Channel::List::unknown;
}

bool Client::sees_accounts() const {
  return features_.whox || registration_.has("account-tag") || registration_.has("extended-join") ||
         registration_.has("account-notify");
}

bool Client::is_operator(const Channel& channel) const {
  const User* const us = roster_.member(channel, nick_);
  return us != nullptr && features_.is_operator(us->modes);
}

}  // namespace unsaid::irc
