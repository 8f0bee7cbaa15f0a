#include "guard/room.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "guard/colleagues.h"
#include "irc/mute_syntax.h"
#include "text/input_error.h"

namespace unsaid::guard {
namespace {

using moderation::Reason;
using moderation::Sanction;

constexpr std::size_t rename_limit = 1000;

std::string_view cause_of(Reason reason) {
  if (reason == Reason::flood) return "you keep sending that line";
  if (reason == Reason::raid) return "several people have just sent that line";
  return "that line has been said before";
}

}  // namespace

Room::Room(Context& context, const std::string& name)
    : context_(context),
      name_(name),
      key_(config::channel_key(name)),
      examiner_(context, key_),
      book_(context, key_),
      warden_(context, book_, name) {}

void Room::hear(irc::Said said) {
  if (colleague_called(context_, said.author.nick)) return;
  const Reading reading = examiner_.read(said.text);
  heard_.push_back({std::move(said), reading, context_.now.instant});
}

void Room::follow(const irc::Joined& /*event*/) {
  warden_.tell_operator("joined");
  if (context_.council != nullptr) book_.rejoin_council();
}

void Room::follow(const irc::Left& /*event*/) {
  examiner_.members().depart_all(context_.now.instant);
}

void Room::follow(const irc::Arrived& event) {
  examiner_.members().arrive(event.nick);
}

void Room::follow(const irc::Departed& event) {
  examiner_.members().depart(event.nick, context_.now.instant);
  book_.rename(event.nick, "");
}

void Room::follow(const irc::Renamed& event) {
  examiner_.members().depart(event.from, context_.now.instant);
  examiner_.members().arrive(event.to);
  book_.rename(event.from, event.to);
  // Otherwise an offender could pass for a bystander, whom no mask may take in.
  const auto rename = [&](irc::User& author) {
    if (author.nick == event.from) author.nick = event.to;
  };
  for (Heard& each : heard_) rename(each.said.author);
  for (Offence& each : offences_) rename(each.author);
  if (context_.council == nullptr) return;
  if (renames_.size() == rename_limit) renames_.pop_front();
  renames_.push_back({event.from, event.to, context_.now.instant});
}

void Room::follow(const irc::MuteChanged& event) {
  book_.changed(event, *context_.client);
  note_ended_mutes();
}

void Room::follow(const irc::MutesListed& /*event*/) {
  book_.listed(*warden_.channel(), *context_.client);
  note_ended_mutes();
}

void Room::follow(const irc::ListFull& /*event*/) {
  warden_.list_is_full();
}

void Room::follow(const irc::ListShrank& /*event*/) {
  warden_.list_has_room();
}

void Room::judge() {
  for (const std::string& person : released_) end_standing_mute(person);
  released_.clear();
  if (heard_.empty()) return;
  std::vector<Line> lines(heard_.size());
  std::ranges::transform(heard_, lines.begin(),
                         [](const Heard& each) { return each.reading.line; });
  std::vector<Verdict> verdicts(lines.size());
  examiner_.history().record(lines, verdicts);

  for (std::size_t i = 0; i < heard_.size(); ++i) {
    auto& [said, reading, seen, reason] = heard_[i];
    reason = examiner_.assess(said.author, reading, verdicts[i]);
    const bool blocked = moderation::verdict_of(reason) == Verdict::block;
    ++lines_judged_;
    if (blocked) ++lines_blocked_;
    const std::string outcome = blocked ? punish(said, reason) : "";
    if (context_.watched) report(said, reason, outcome);
  }
}

std::string Room::punish(const irc::Said& said, Reason reason) {
  if (examiner_.paused()) return "paused";
  if (context_.council != nullptr) return "put to the vote";
  if (!context_.dry_run() && warden_.has_ops()) redact(said, reason);

  const std::string person = person_of(said.author);
  Sanction sanction;
  const moderation::Standing standing =
      context_.standings().update_standing(key_, person, [&](moderation::Standing& latest) {
        sanction = latest.is_muted(context_.time())
                       ? Sanction()
                       : moderation::strike(examiner_.policy(), latest, context_.next_second());
        // A warning silences nobody, not even for the rest of this second.
        if (sanction.kind == Sanction::Kind::warning) latest.muted_until = context_.time();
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
      aim(user,
          {features, *channel, examiner_.policy(), offences_, context_.time(),
           [&](const irc::User& member) { return is_us(member) || examiner_.is_exempt(member); }});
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

void Room::note_ended_mutes() {
  for (const auto& [mute, by] : book_.take_ended()) {
    const std::string whose = mute.mask == irc::everyone
                                  ? "+m"
                                  : fmt::format("the mute of {} ({})", mute.nick, mute.mask);
    record(by.empty() ? own_nick() : by,
           by.empty() ? "found " + whose + " gone" : "lifted " + whose);
    if (by != own_nick()) released_.push_back(mute.person);
  }
}

void Room::review() {
  book_.expire();
  if (context_.council != nullptr && warden_.channel() != nullptr) {
    book_.take_turns(*warden_.channel());
  }
  for (const auto& [nick, notice] : book_.take_notices()) warden_.notify(nick, notice);

  const std::optional<Seconds> lock = examiner_.policy().raid_lock;
  if (warden_.review() && lock && !warden_.channel()->mutes.contains(irc::everyone)) {
    book_.add({.channel = key_,
               .mask = std::string(irc::everyone),
               .until = context_.next_second() + *lock,
               .setter = own_nick()},
              "");
    record(own_nick(), "set +m against a raid, for " + text::format_duration(*lock));
  }
}

void Room::record(std::string actor, std::string what) {
  actions_.push_back({context_.time(), key_, std::move(actor), std::move(what)});
}

void Room::report(const irc::Said& said, Reason reason, const std::string& outcome) {
  const std::string verdict = moderation::verdict_of(reason) == Verdict::keep ? "keep" : "block";
  const std::string reason_name(moderation::reason_names[reason]);
  const std::string time = format_time(context_.time());
  const std::string text = plain_text(said.text);
  // The chat's own text comes last, where it cannot pass for anything else.
  Row row{fmt::format("{} {} {:5} ({}{}{}) <{}> {}", time, name_, verdict, reason_name,
                      outcome.empty() ? "" : "; ", outcome, said.author.nick, text),
          {{"time", time},
           {"channel", name_},
           {"nick", said.author.nick},
           {"verdict", verdict},
           {"reason", reason_name},
           {"outcome", outcome},
           {"text", text}}};
  effects_.emplace_back([this, row = std::move(row)] { context_.output.verdicts.push_back(row); });
}

std::string Room::own_nick() const {
  return context_.client ? context_.client->nick() : "";
}

bool Room::needs_saving() const {
  return !heard_.empty() || !actions_.empty() || !released_.empty() || book_.needs_saving();
}

void Room::save() {
  for (const store::Action& action : actions_) context_.store.ledger().append(action);
  book_.save();
}

void Room::saved() {
  book_.saved();
  for (const store::Action& action : actions_) {
    warden_.tell_operator(action.actor == own_nick() ? action.what
                                                     : action.actor + " " + action.what);
  }
  for (const auto& effect : effects_) effect();
  if (context_.council != nullptr) put_to_council(true);
  heard_.clear();
  actions_.clear();
  effects_.clear();
}

void Room::not_saved() {
  book_.not_saved();
  if (context_.council != nullptr) put_to_council(false);
  heard_.clear();
  actions_.clear();
  effects_.clear();
}

}  // namespace unsaid::guard
