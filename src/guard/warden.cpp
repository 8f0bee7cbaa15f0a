#include "guard/warden.h"

#include <algorithm>

#include <fmt/core.h>

namespace unsaid::guard {
namespace {

using namespace std::chrono_literals;

constexpr auto answer_patience = 30s;
constexpr std::size_t most_ops_alerted = 3;

}  // namespace

const irc::Channel* Warden::channel() const {
  return context_.client ? context_.client->roster().channel(name_) : nullptr;
}

const irc::User* Warden::member(std::string_view nick) const {
  const irc::Channel* const here = channel();
  return here == nullptr ? nullptr : context_.client->roster().member(*here, nick);
}

bool Warden::has_ops() const {
  const irc::Channel* const here = channel();
  return here != nullptr && context_.client->is_operator(*here);
}

bool Warden::can_act() const {
  return has_ops() && channel()->members_known && channel()->list == irc::Channel::List::known;
}

bool Warden::send_modes() {
  if (!can_act()) return false;
  irc::ModeLine line(channel()->name, context_.client->features());
  book_.plan(*channel(), !is_full(), line);
  if (line.empty()) return false;
  context_.client->outbox().send(line.format(), context_.now.instant);
  return true;
}

void Warden::notify(std::string_view nick, std::string_view text) const {
  if (context_.client && !in_raid()) context_.client->notice(irc::Lane::notice, nick, text);
}

void Warden::list_is_full() {
  const irc::Instant now = context_.now.instant;
  if (now >= quiet_about_list_until_) {
    alert_ops("the ban list is full, so mutes must wait for room");
  }
  quiet_about_list_until_ = now + 1h;
  full_until_ = now + 1min;
  context_.client->relist(name_);  // Not every server says which masks it turned away.
}

bool Warden::review() {
  const irc::Channel* const here = channel();
  if (here == nullptr || !here->members_known) return false;
  if (has_ops() == told_of_no_ops_ && !context_.dry_run()) {
    told_of_no_ops_ = !has_ops();
    tell_operator(has_ops()
                      ? "has ops now"
                      : fmt::format("has no ops, so it cannot mute; an op can type /mode {} +o {}",
                                    name_, context_.client->nick()));
  }
  if (!has_ops()) return false;

  const irc::Instant now = context_.now.instant;
  if (book_.unanswered_since() <= now - answer_patience) context_.client->relist(name_);

  irc::Outbox& outbox = context_.client->outbox();
  if (book_.entries().empty()) return false;  // Any notices that wait are for other channels.
  if (book_.backlog() + outbox.waiting(irc::Lane::notice) < raid_backlog) return false;
  const bool begins = !in_raid();
  raid_until_ = now + 1min;
  if (begins) {
    outbox.drop(irc::Lane::notice);
    alert_ops("a raid needs more mutes than the server allows; offenders get no notices meanwhile");
  }
  return begins;
}

irc::Instant Warden::next_deadline() const {
  irc::Instant next = book_.next_end();
  if (!can_act()) return next;
  next = std::min(next, book_.next_turn());
  if (is_full()) next = std::min(next, full_until_);
  const irc::Instant since = book_.unanswered_since();
  return since == irc::never ? next : std::min(next, since + answer_patience);
}

void Warden::tell_operator(std::string_view text) {
  context_.output.log.push_back(fmt::format("{}: {}", name_, text));
}

void Warden::alert_ops(std::string_view text) {
  tell_operator(text);
  irc::Client& client = *context_.client;
  const std::string alert = fmt::format("{}: {}.", name_, text);
  if (irc::has(client.features().status_symbols, '@')) {
    client.notice(irc::Lane::control, "@" + name_, alert);
    return;
  }
  std::size_t alerted = 0;
  for (const auto& [key, user] : channel()->members) {
    if (!client.features().is_operator(user.modes) || user.service) continue;
    if (client.features().same(user.nick, client.nick())) continue;
    client.notice(irc::Lane::control, user.nick, alert);
    if (++alerted == most_ops_alerted) return;
  }
}

}  // namespace unsaid::guard
