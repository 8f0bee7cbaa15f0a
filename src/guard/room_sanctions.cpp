// The part of a Room that hands out warnings and mutes, and takes them back.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "guard/colleagues.h"
#include "guard/room.h"
#include "irc/mute_syntax.h"
#include "moderation/live_strikes.h"
#include "moderation/reason_text.h"
#include "text/input_error.h"

namespace unsaid::guard {

using moderation::Reason;
using moderation::Sanction;

namespace {

/// A server that has replaced the bot's ident, as Ergo does with "~u", replaces everybody's.
std::string_view common_ident(const irc::User* bot) {
  if (bot == nullptr || bot->user.ends_with(irc::wanted_ident)) return {};
  return bot->user;
}

}  // namespace

std::string Room::punish(const irc::Said& said, Reason reason) {
  if (examiner_.paused()) return "paused";
  if (context_.council != nullptr) return "put to the vote";
  if (!context_.dry_run() && warden_.has_ops()) redact(said, reason);

  const std::string person = person_of(said.author);
  Sanction sanction;
  const moderation::Standing standing =
      context_.standings().update_standing(key_, person, [&](moderation::Standing& latest) {
        sanction = strike_live(examiner_.policy(), latest, context_.now.date);
      });
  // Lines that were on their way earn nothing more. But they may have slipped past a narrow mask.
  const bool already_muted = sanction.kind == Sanction::Kind::none;
  if (already_muted && (context_.dry_run() || is_covered(said.author))) return "already muted";

  note_offence(said);
  if (already_muted) {
    return impose(said, standing.muted_until, standing.muted_until - context_.time(), reason);
  }

  ++strikes_given_;
  std::string outcome = "would be warned";
  if (sanction.kind == Sanction::Kind::mute) {
    outcome = impose(said, standing.muted_until, sanction.duration, reason);
  } else if (!context_.dry_run()) {
    outcome = "warned";
    warn(said, reason);
  }
  record(own_nick(), fmt::format("{} ({}) {}: {}, strike {}", said.author.nick, person, outcome,
                                 moderation::reason_names[reason], standing.strikes));
  return outcome;
}

void Room::note_offence(const irc::Said& said) {
  if (offences_.size() == offence_limit) offences_.pop_front();
  offences_.push_back({said.author, said.text, context_.time()});
}

void Room::redact(const irc::Said& said, Reason reason) {
  effects_.emplace_back(
      [this, id = said.id, reason] { context_.client->redact(name_, id, cause_of(reason)); });
}

void Room::warn(const irc::Said& said, Reason reason) {
  effects_.emplace_back([this, nick = said.author.nick, reason] {
    warden_.notify(
        nick, fmt::format("A warning from {}: {}. Repeats earn a mute.", name_, cause_of(reason)));
  });
}

std::string Room::impose(const irc::Said& said, Time until, Seconds duration, Reason reason,
                         std::optional<Mandate> mandate) {
  const std::string length = text::format_duration(duration);
  if (context_.dry_run()) return "would be muted for " + length;
  const bool can_set = mandate || warden_.has_ops();
  try {
    mute(said.author, until,
         fmt::format("You are muted in {} for {}: {}.", name_, length, cause_of(reason)),
         std::move(mandate));
  } catch (const text::InputError& obstacle) {
    return fmt::format("not muted, as {}", obstacle.what());
  }
  return fmt::format("muted for {}{}", length, can_set ? "" : " if ops come in time");
}

void Room::mute(const irc::User& user, Time until, std::string notice,
                std::optional<Mandate> mandate) {
  const irc::Channel* const channel = warden_.channel();
  if (channel == nullptr) throw text::InputError("the bot is not in the channel");
  const irc::Features& features = context_.client->features();
  const auto is_us = [&](const irc::User& member) {
    return features.same(member.nick, own_nick()) || colleague_called(context_, member.nick);
  };
  if (is_us(user) || features.is_operator(user.modes)) {
    throw text::InputError("no mute holds an op or the bot");
  }
  const std::optional<std::string> target =
      aim(user, {features, *channel, examiner_.policy(), offences_, context_.time(),
                 common_ident(warden_.member(own_nick())), [&](const irc::User& member) {
                   return is_us(member) || examiner_.is_exempt(member);
                 }});
  if (!target) throw text::InputError("no mask fits them alone");
  const store::Mute mute{.channel = key_,
                         .mask = *target,
                         .person = person_of(user),
                         .until = until,
                         .nick = user.nick,
                         .setter = own_nick(),
                         .devoiced = irc::has(user.modes, 'v')};
  const bool added = mandate
                         ? book_.add_agreed(mute, std::move(notice), std::move(*mandate), *channel)
                         : book_.add(mute, std::move(notice));
  if (!added) throw text::InputError("there are too many mutes");
}

bool Room::unmute(std::string_view person, const irc::User* member) {
  bool any = false;
  for (const MuteBook::Entry& entry : book_.entries()) {
    const store::Mute& mute = entry.mute;
    const bool theirs =
        mute.person == person ||
        (member != nullptr && irc::covers(mute.mask, *member, context_.case_mapping()));
    if (!theirs || mute.until <= context_.time()) continue;
    end_standing_mute(mute.person);
    book_.end_at(mute.person, context_.time());
    any = true;
  }
  end_standing_mute(person);
  return any;
}

void Room::forgive(std::string_view person) {
  context_.standings().update_standing(key_, person, [&](moderation::Standing& standing) {
    moderation::pardon(standing, context_.now.date);
  });
  std::erase_if(offences_, [&](const Offence& each) { return person_of(each.author) == person; });
}

bool Room::is_covered(const irc::User& user) const {
  const auto holds = [&](const MuteBook::Entry& entry) {
    return entry.mute.until > context_.time() &&
           irc::covers(entry.mute.mask, user, context_.case_mapping());
  };
  // Their own mute is much quicker to find than any other that fits.
  const auto own = [&](const auto& entry) { return entry.mute.nick == user.nick && holds(entry); };
  return std::ranges::any_of(book_.entries(), own) || std::ranges::any_of(book_.entries(), holds);
}

void Room::end_standing_mute(std::string_view person) {
  context_.standings().update_standing(key_, person, [&](moderation::Standing& standing) {
    if (standing.is_muted(context_.time())) standing.muted_until = context_.time();
  });
}

}  // namespace unsaid::guard
