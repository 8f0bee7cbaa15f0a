// Commands about one person's strikes and mutes.

#include <algorithm>

#include <fmt/core.h>

#include "guard/commands.h"
#include "guard/council_rows.h"
#include "moderation/live_strikes.h"
#include "text/input_error.h"
#include "text/printable.h"
#include "text/spelling.h"

namespace unsaid::guard {
namespace {

using text::InputError;

const Offence* last_offence(const Room& room, const std::function<bool(const irc::User&)>& is_by) {
  const Offence* last = nullptr;
  for (const Offence& offence : room.offences()) {
    if (is_by(offence.author)) last = &offence;
  }
  return last;
}

/// When the last of the mutes that the book has for a person ends.
Time booked_until(Room& room, std::string_view person) {
  Time until;
  for (const MuteBook::Entry& entry : room.book().entries()) {
    if (entry.mute.person == person) until = std::max(until, entry.mute.until);
  }
  return until;
}

moderation::Standing standing_of(const Context& context, Room& room, const std::string& person) {
  if (context.council == nullptr) return context.standings().standing(room.key(), person);
  // The record has the sentence, but a mute runs from its MODE and any op can lift it.
  moderation::Standing standing = context.council->record().dossier({room.key(), person}).standing;
  standing.muted_until =
      std::max(std::min(standing.muted_until, context.time()), booked_until(room, person));
  return standing;
}

/// Whether the council has muted a person, or may be about to. It would lift any mute of ours.
bool is_before_council(const Context& context, Room& room, const std::string& person) {
  if (context.council == nullptr) return false;
  const bool by_operator = context.store.standing(room.key(), person).is_muted(context.time());
  return (booked_until(room, person) > context.time() && !by_operator) ||
         context.council->floor().is_voting_on({room.key(), person});
}

Row standing_row(const Context& context, Room& room, const Subject& subject) {
  const moderation::Standing standing = standing_of(context, room, subject.person);
  const Seconds left = mute_left(standing, context.now.date);
  const bool exempt = subject.member != nullptr && room.examiner().is_exempt(*subject.member);

  moderation::Standing future = standing;
  const moderation::Sanction next = moderation::strike(
      room.examiner().policy(), future, std::max(context.time(), standing.muted_until));
  std::string outlook = next.kind == moderation::Sanction::Kind::mute
                            ? "the next strike mutes for " + text::format_duration(next.duration)
                            : "the next strike is a warning";
  if (exempt) outlook = "exempt";
  return {fmt::format(
              "{} ({}) in {}: {}; {}; {}", subject.nick, subject.person, room.name(),
              text::counted(standing.strikes, "strike"),
              left > Seconds(0) ? "muted for another " + text::format_duration(left) : "not muted",
              outlook),
          {{"type", "standing"},
           {"channel", room.name()},
           {"nick", subject.nick},
           {"person", subject.person},
           {"strikes", std::int64_t{standing.strikes}},
           {"seconds_left", left.count()},
           {"next_mute_seconds", next.duration.count()},
           {"exempt", exempt}}};
}

/// Adds a deed to the record, and returns the same as the answer.
Row done(const Call& call, const Subject& subject, std::string_view verb,
         std::string_view detail = "") {
  const std::string what = fmt::format("{} {} ({}){}", verb, subject.nick, subject.person, detail);
  call.room().record(call.caller.name, what);
  return {fmt::format("{}: {}", call.room().name(), what),
          {{"channel", call.room().name()}, {"nick", subject.nick}, {"person", subject.person}}};
}

/// A pardon on one member of a council.
Rows petition(const Call& call, const Subject& subject) {
  Room& room = call.room();
  council::Assembly& council = *call.guard.council();
  const council::Subject whom{room.key(), subject.person};
  const auto has_strikes = [&] { return council.record().dossier(whom).standing.strikes > 0; };
  Rows rows;
  call.guard.commit([&] {
    if (room.warden().has_ops() && room.unmute(subject.person, subject.member)) {
      rows.push_back(done(call, subject, "unmuted"));
    }
    if (has_strikes()) rows.push_back(done(call, subject, "asked the council to pardon"));
  });
  if (rows.empty()) throw InputError(subject.nick + " has no strikes in " + room.name());
  council.petition(whom, call.context().now.instant);
  const bool short_of_support = council.petitions().support(whom) < council.charter().quorum();
  if (has_strikes() && short_of_support) rows.push_back(petition_row(council, whom));
  return rows;
}

}  // namespace

Subject subject_of(const Call& call) {
  Room& room = call.room();
  const auto is_them = [&](std::string_view nick) {
    return irc::same_name(nick, call.word, call.context().case_mapping());
  };
  if (const irc::User* const member = room.warden().member(call.word)) {
    if (member->host.empty()) throw std::runtime_error("the server has yet to say who that is");
    return {member->nick, person_of(*member), member};
  }
  for (const MuteBook::Entry& entry : room.book().entries()) {
    if (is_them(entry.mute.nick)) return {entry.mute.nick, entry.mute.person};
  }
  if (const Offence* const offence =
          last_offence(room, [&](const irc::User& author) { return is_them(author.nick); })) {
    return {offence->author.nick, person_of(offence->author)};
  }
  if (call.word.starts_with("$a:") || irc::has(call.word, '@')) {
    return {std::string(call.word), text::lower_ascii(call.word)};
  }
  throw InputError(
      fmt::format("{} is not in {}; for somebody absent, write user@host or $a:account",
                  text::quote(call.word), room.name()));
}

Rows why(const Call& call) {
  const Subject subject = subject_of(call);
  Rows rows{standing_row(call.context(), call.room(), subject)};
  const Offence* const last = last_offence(
      call.room(), [&](const irc::User& author) { return person_of(author) == subject.person; });
  if (last != nullptr) {
    const std::string time = format_time(last->time);
    const std::string text = plain_text(last->text);
    rows.push_back({fmt::format("last repeat, at {}: {}", time, text),
                    {{"type", "offence"}, {"time", time}, {"text", text}}});
  }
  if (const council::Assembly* const council = call.guard.council()) {
    std::ranges::move(vote_rows(*council, {call.room().key(), subject.person}),
                      std::back_inserter(rows));
  }
  return rows;
}

Rows strikes(const Call& call) {
  const irc::User* const user = call.caller.user;
  if (user == nullptr) throw InputError("the console has no strikes; try: why CHANNEL NICK");
  Rows rows;
  for (Room* const room : call.rooms) {
    // A channel is named to its members only, as it may be secret.
    const irc::User* const member = room->warden().member(user->nick);
    if (member == nullptr && !call.channel_named) continue;
    const Subject subject{user->nick, person_of(member == nullptr ? *user : *member), member};
    rows.push_back(standing_row(call.context(), *room, subject));
  }
  if (rows.empty()) throw InputError("name a channel: strikes CHANNEL");
  return rows;
}

Rows mute(const Call& call) {
  Context& context = call.context();
  Room& room = call.room();
  const Subject subject = subject_of(call);
  if (subject.member == nullptr) {
    throw InputError(fmt::format("{} is not in {}", text::quote(call.word), room.name()));
  }
  if (context.dry_run()) throw std::runtime_error("a dry run mutes nobody");
  if (!room.warden().has_ops()) throw std::runtime_error("the bot has no ops in " + room.name());
  if (is_before_council(context, room, subject.person)) {
    throw std::runtime_error("the council is dealing with them; to set another time, unmute first");
  }

  const std::string length = text::format_duration(call.duration);
  const Time until = context.next_second() + call.duration;
  Rows rows;
  call.guard.commit([&] {
    room.mute(*subject.member, until,
              fmt::format("You are muted in {} for {}, by an operator.", room.name(), length));
    room.book().end_at(subject.person, until);
    context.store.update_standing(room.key(), subject.person, [&](moderation::Standing& latest) {
      latest.muted_until = until;
    });
    rows.push_back(done(call, subject, "muted", " for " + length));
  });
  return rows;
}

Rows unmute(const Call& call) {
  const Subject subject = subject_of(call);
  if (call.guard.council() != nullptr && !call.room().warden().has_ops()) {
    throw std::runtime_error("this member has no ops in " + call.room().name());
  }
  Rows rows;
  call.guard.commit([&] {
    if (!call.room().unmute(subject.person, subject.member)) {
      throw InputError(
          fmt::format("the bot has not muted {} in {}", subject.nick, call.room().name()));
    }
    rows.push_back(done(call, subject, "unmuted"));
  });
  return rows;
}

Rows pardon(const Call& call) {
  const Subject subject = subject_of(call);
  if (call.guard.council() != nullptr) return petition(call, subject);
  Rows rows;
  call.guard.commit([&] {
    call.room().unmute(subject.person, subject.member);
    call.room().forgive(subject.person);
    rows.push_back(done(call, subject, "pardoned"));
  });
  return rows;
}

}  // namespace unsaid::guard
