#include "guard/room.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "guard/colleagues.h"
#include "irc/mute_syntax.h"
#include "moderation/reason_text.h"
#include "text/utf8.h"

namespace unsaid::guard {
namespace {

using moderation::Reason;

constexpr std::size_t rename_limit = 1000;

}  // namespace

Room::Room(Context& context, const std::string& name)
    : context_(context),
      name_(name),
      key_(config::channel_key(name)),
      examiner_(context, key_),
      book_(context, key_),
      warden_(context, book_, name) {}

void Room::configure() {
  examiner_.configure();
  nicknames_checked_ = false;
}

void Room::hear(irc::Said said) {
  if (colleague_called(context_, said.author.nick)) return;
  examiner_.check_exempt_nickname(said.author);
  const Reading reading = examiner_.read(said.text);
  heard_.push_back({std::move(said), reading, context_.now.instant});
}

void Room::follow(const irc::Joined& /*event*/) {
  warden_.tell_operator("joined");
  examiner_.check_exempt_entries();
  nicknames_checked_ = false;
  if (context_.council != nullptr) book_.rejoin_council();
}

void Room::follow(const irc::Left& /*event*/) {
  lose_members();
}

void Room::follow(const irc::Arrived& event) {
  arrive(event.nick);
}

void Room::follow(const irc::Departed& event) {
  depart(event.nick);
  book_.rename(event.nick, "");
}

void Room::follow(const irc::Renamed& event) {
  depart(event.from);
  arrive(event.to);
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

void Room::arrive(const std::string& nick) {
  examiner_.members().arrive(nick);
  if (text::is_valid_utf8(nick)) present_.insert(nick);
}

void Room::depart(const std::string& nick) {
  examiner_.members().depart(nick, context_.now.instant);
  present_.erase(nick);
}

void Room::lose_members() {
  examiner_.members().depart_all(context_.now.instant);
  present_ = completion::Dictionary(completion::Case::ignore);
}

void Room::judge() {
  for (const std::string& person : released_) end_standing_mute(person);
  for (const std::string& person : pardoned_) forgive(person);
  // Unlike lines, these are tried again after a commit that fails.
  if (!released_.empty()) effects_.emplace_back([this] { released_.clear(); });
  if (!pardoned_.empty()) effects_.emplace_back([this] { pardoned_.clear(); });
  if (heard_.empty()) return;
  std::vector<Line> lines(heard_.size());
  std::ranges::transform(heard_, lines.begin(),
                         [](const Heard& each) { return each.reading.line; });
  std::vector<Verdict> verdicts(lines.size());
  examiner_.history().record(lines, verdicts);
  const std::vector<moderation::LiveTime> pardons = last_pardons();

  for (std::size_t i = 0; i < heard_.size(); ++i) {
    auto& [said, reading, seen, reason] = heard_[i];
    reason = examiner_.assess(said.author, reading, verdicts[i], pardons[i]);
    const bool blocked = moderation::verdict_of(reason) == Verdict::block;
    ++lines_judged_;
    if (blocked) ++lines_blocked_;
    const std::string outcome = blocked ? punish(said, reason) : "";
    if (context_.watched) report(said, reason, outcome);
  }
}

/// When the author of each heard line was last pardoned. Another process may have done it, so this
/// asks the store, in one round trip.
std::vector<moderation::LiveTime> Room::last_pardons() {
  std::vector<moderation::LiveTime> times(heard_.size());
  if (examiner_.policy().strike_on != moderation::Offence::flood) return times;
  std::vector<std::string> people(heard_.size());
  std::vector<store::Submission> queries(heard_.size());
  std::vector<store::Submission*> group(heard_.size());
  for (std::size_t i = 0; i < heard_.size(); ++i) {
    people[i] = person_of(heard_[i].said.author);
    queries[i] = {.channel = key_, .person = people[i], .line = heard_[i].reading.line};
    group[i] = &queries[i];
  }
  context_.standings().desk().look_up(group);
  std::ranges::transform(queries, times.begin(),
                         [](const store::Submission& each) { return each.standing.pardoned_at; });
  return times;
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

void Room::check_exempt_nicknames() {
  const irc::Channel* const channel = warden_.channel();
  // Without WHOX, the account of somebody who was here first is known only when they speak.
  if (channel == nullptr || !channel->members_known || !context_.client->features().whox) return;
  nicknames_checked_ = true;
  for (const auto& [key, member] : channel->members) examiner_.check_exempt_nickname(member);
}

void Room::review() {
  if (!nicknames_checked_) check_exempt_nicknames();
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
  const std::string verdict(moderation::verdict_names[verdict_of(reason)]);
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
  return !heard_.empty() || !actions_.empty() || !released_.empty() || !pardoned_.empty() ||
         !effects_.empty() || book_.needs_saving();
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
