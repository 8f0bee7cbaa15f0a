#include "irc/roster.h"

#include <span>
#include <utility>

#include "irc/mute_syntax.h"
#include "text/lines.h"

namespace unsaid::irc {
namespace {

/// "*" and "0" both stand for no account.
std::string_view account_named(std::string_view name) {
  return name == "*" || name == "0" ? "" : name;
}

/// Whoever owns a domain can connect from "services." and that domain, so only the server's own
/// domain counts, or none.
bool looks_like_service(const User& user, const Features& features) {
  std::string_view domain = user.host;
  if (!user.nick.ends_with("Serv") || !text::take_prefix(domain, "services")) return false;
  return domain.empty() || domain == "." ||
         (domain.starts_with('.') && ("." + features.server_name).ends_with(domain));
}

void locate(User& user, Source source, const Features& features) {
  user.nick = source.nick;
  if (!source.user.empty()) user.user = source.user;
  if (!source.host.empty()) user.host = source.host;
  user.service = looks_like_service(user, features);
}

std::span<const std::string> params_from(const Message& message, std::size_t first) {
  return std::span(message.params).subspan(std::min(first, message.params.size()));
}

}  // namespace

void Roster::enter(std::string_view name, Date joined, Events& events) {
  leave(name, events);
  channels_[features_.fold(name)] = {
      .name = std::string(name), .joined = joined, .members_stale = true};
  events.emplace_back(Joined{std::string(name)});
}

void Roster::leave(std::string_view name, Events& events) {
  auto node = channels_.extract(features_.fold(name));
  if (node) events.emplace_back(Left{std::move(node.mapped().name)});
}

Channel* Roster::channel(std::string_view name) {
  const auto found = channels_.find(features_.fold(name));
  return found == channels_.end() ? nullptr : &found->second;
}

const Channel* Roster::channel(std::string_view name) const {
  const auto found = channels_.find(features_.fold(name));
  return found == channels_.end() ? nullptr : &found->second;
}

const User* Roster::member(const Channel& channel, std::string_view nick) const {
  const auto found = channel.members.find(features_.fold(nick));
  return found == channel.members.end() ? nullptr : &found->second;
}

User Roster::sender(const Message& message, Channel* channel, bool account_tags) {
  const Source source = split_source(message.source);
  User outsider;
  User* user = &outsider;
  if (channel != nullptr) {
    const auto found = channel->members.find(features_.fold(source.nick));
    if (found != channel->members.end()) user = &found->second;
  }
  locate(*user, source, features_);
  if (account_tags) user->account = message.tag("account").value_or("");
  User sender = *user;
  sender.bot = sender.bot || message.tag("bot") || message.tag("draft/bot") ||
               message.tag("inspircd.org/bot");
  sender.service = sender.service || sender.host.empty() || message.tag("inspircd.org/service");
  return sender;
}

void Roster::receive(const Message& message, Tracking tracking, Events& events) {
  const std::string& command = message.command;
  if (command == "JOIN") {
    on_join(message, tracking, events);
  } else if (command == "PART") {
    remove(channel(message.param(0)), split_source(message.source).nick, events);
  } else if (command == "KICK") {
    remove(channel(message.param(0)), message.param(1), events);
  } else if (command == "MODE") {
    on_mode(message, tracking, events);
  } else if (command == "QUIT" || command == "NICK" || command == "ACCOUNT" ||
             command == "CHGHOST") {
    for (auto& [key, each] : channels_) on_user_change(message, each, events);
  } else {
    on_numeric(message, events);
  }
}

void Roster::on_numeric(const Message& message, Events& events) {
  const int numeric = message.numeric();
  if (numeric == 353) on_names(message, events);                  // RPL_NAMREPLY
  if (numeric == 352 || numeric == 354) on_who(message, events);  // RPL_WHOREPLY, RPL_WHOSPCRPL
  if (numeric == 367) on_listed(message, 'b', 2);                 // RPL_BANLIST
  if (numeric == 728) on_listed(message, 'q', 3);                 // RPL_QUIETLIST

  Channel* const about = channel(message.param(1));
  if (about == nullptr) return;
  if (numeric == 315) about->members_known = true;                 // RPL_ENDOFWHO
  if (numeric == 478) events.emplace_back(ListFull{about->name});  // ERR_BANLISTFULL
  if (numeric == 324) {                                            // RPL_CHANNELMODEIS
    // The list follows, since the two are always asked for together.
    about->mutes.clear();
    about->list = Channel::List::requested;
    for (const ModeChange& change : parse_modes(params_from(message, 2), features_)) {
      note_mute(*about, change, "");
    }
  }
  const int end_of_list = mute_mode(features_) == 'q' ? 729 : 368;
  if (numeric == end_of_list && about->list == Channel::List::requested) {
    about->list = Channel::List::known;
    events.emplace_back(MutesListed{about->name});
  }
}

void Roster::on_names(const Message& message, Events& events) {
  Channel* const about = channel(message.param(message.params.size() - 2));
  if (about == nullptr) return;
  for (std::string_view names = message.last_param(); !names.empty();) {
    const std::string_view name = take_field(names, ' ');
    const std::size_t start = name.find_first_not_of(features_.prefix_symbols);
    if (start == std::string_view::npos) continue;
    User* const user = admit(*about, split_source(name.substr(start)), events);
    if (user != nullptr) add_prefixes(*user, name.substr(0, start));
  }
}

void Roster::on_who(const Message& message, Events& events) {
  // 352: us channel user host server nick flags ...
  // 354: us channel user host nick flags account
  const bool extended = message.numeric() == 354;
  const std::size_t nick = extended ? 4 : 5;
  Channel* const about = channel(message.param(1));
  if (about == nullptr || message.params.size() < 7) return;
  User* const user =
      admit(*about, {message.param(nick), message.param(2), message.param(3)}, events);
  if (user == nullptr) return;
  const std::string_view flags = message.param(nick + 1);
  add_prefixes(*user, flags);
  user->bot = flags.find_first_of(features_.bot_flag) != std::string_view::npos;
  if (extended) user->account = account_named(message.param(6));
}

void Roster::on_listed(const Message& message, char mode, std::size_t first) {
  Channel* const about = channel(message.param(1));
  if (about == nullptr) return;
  note_mute(*about, {true, mode, std::string(message.param(first))}, message.param(first + 1));
}

void Roster::on_join(const Message& message, Tracking tracking, Events& events) {
  Channel* const about = channel(message.param(0));
  if (about == nullptr) return;
  const Source source = split_source(message.source);
  remove(about, source.nick, events);  // Nothing of an earlier holder of the nickname may stay.
  User* const user = admit(*about, source, events);
  if (user != nullptr && tracking.accounts) user->account = account_named(message.param(1));
  if (!tracking.accounts && features_.whox) about->members_stale = true;
}

void Roster::on_mode(const Message& message, Tracking tracking, Events& events) {
  Channel* const about = channel(message.param(0));
  if (about == nullptr) return;
  for (const ModeChange& change : parse_modes(params_from(message, 1), features_)) {
    if (!change.set && has(features_.channel_modes[0], change.mode)) {
      events.emplace_back(ListShrank{about->name});
    }
    if (has(features_.prefix_modes, change.mode)) {
      const auto found = about->members.find(features_.fold(change.argument));
      if (found == about->members.end()) continue;
      std::erase(found->second.modes, change.mode);
      if (change.set) found->second.modes += change.mode;
      // The rank that is gone may have hidden a lower one.
      if (!change.set && !tracking.all_prefixes) about->members_stale = true;
    } else if (std::optional<std::string> target = note_mute(*about, change, message.source)) {
      events.emplace_back(MuteChanged{about->name, std::move(*target), change.set,
                                      std::string(split_source(message.source).nick)});
    }
  }
}

void Roster::on_user_change(const Message& message, Channel& channel, Events& events) {
  const auto found = channel.members.find(features_.fold(split_source(message.source).nick));
  if (found == channel.members.end()) return;
  User& user = found->second;
  if (message.command == "QUIT") {
    remove(&channel, user.nick, events);
  } else if (message.command == "ACCOUNT") {
    user.account = account_named(message.param(0));
  } else if (message.command == "CHGHOST") {
    locate(user, {user.nick, message.param(0), message.param(1)}, features_);
  } else if (!message.param(0).empty()) {
    User renamed = std::move(user);
    channel.members.erase(found);
    remove(&channel, message.param(0), events);
    events.emplace_back(Renamed{channel.name, renamed.nick, message.params[0]});
    locate(renamed, {.nick = message.param(0)}, features_);
    channel.members.emplace(features_.fold(message.param(0)), std::move(renamed));
  }
}

User* Roster::admit(Channel& channel, Source source, Events& events) {
  std::string key = features_.fold(source.nick);
  if (!channel.members.contains(key)) {
    if (key.empty() || channel.members.size() == member_limit) return nullptr;
    events.emplace_back(Arrived{channel.name, std::string(source.nick)});
  }
  User& user = channel.members[std::move(key)];
  locate(user, source, features_);
  return &user;
}

void Roster::remove(Channel* channel, std::string_view nick, Events& events) {
  if (channel == nullptr) return;
  auto node = channel->members.extract(features_.fold(nick));
  if (node) events.emplace_back(Departed{channel->name, std::move(node.mapped().nick)});
}

void Roster::add_prefixes(User& user, std::string_view symbols) const {
  for (std::size_t rank = 0; rank < features_.prefix_modes.size(); ++rank) {
    const char mode = features_.prefix_modes[rank];
    if (has(symbols, features_.prefix_symbols[rank]) && !has(user.modes, mode)) user.modes += mode;
  }
}

std::optional<std::string> Roster::note_mute(Channel& channel, const ModeChange& change,
                                             std::string_view setter) {
  std::optional<std::string> target = target_of(change, features_);
  if (!target) return std::nullopt;
  const std::string_view nick = split_source(setter).nick;
  if (!change.set) {
    channel.mutes.erase(features_.fold(*target));
  } else if (channel.mutes.size() < mute_limit) {
    channel.mutes[features_.fold(*target)] = {change, std::string(is_nickname(nick) ? nick : "")};
  }
  return target;
}

}  // namespace unsaid::irc
