// Commands about a channel's history, and what is laid over its settings.

#include <algorithm>

#include <fmt/core.h>

#include "guard/commands.h"
#include "moderation/reason_text.h"
#include "r9k/phrases.h"
#include "text/input_error.h"
#include "text/printable.h"
#include "text/spelling.h"

namespace unsaid::guard {
namespace {

using store::Override;
using text::InputError;

constexpr std::size_t most_overrides = 10'000;

Rows list(const Call& call, Override kind) {
  Rows rows;
  for (const std::string& value :
       call.context().store.ledger().overrides(call.room().key(), kind)) {
    rows.push_back({value, {{"channel", call.room().name()}, {"value", value}}});
  }
  if (rows.empty()) rows.push_back({"none, apart from any in the settings"});
  return rows;
}

/// Adds or removes an override, and records that as `deed`.
Row change(const Call& call, Room& room, Override kind, const std::string& value, bool present,
           const std::string& deed) {
  store::Ledger& ledger = call.context().store.ledger();
  bool changed = false;
  call.guard.commit([&] {
    if (present && ledger.overrides(room.key(), kind).size() >= most_overrides) {
      throw InputError("a channel can have at most 10,000 of these");
    }
    changed = ledger.set_override(room.key(), kind, value, present);
    if (changed) room.record(call.caller.name, deed);
  });
  if (!changed && !present && kind != Override::pause) {
    throw InputError(fmt::format("{} is not among those that '{} {}' lists", text::quote(value),
                                 store::override_names[kind], room.name()));
  }
  room.examiner().read_overrides();
  return {fmt::format("{}: {}{}", room.name(), changed ? "" : "already ", deed),
          {{"channel", room.name()}, {"changed", changed}}};
}

Rows set_allowed(const Call& call, bool allowed) {
  Examiner& examiner = call.room().examiner();
  examiner.read(call.text);
  const std::string phrase(examiner.normalised());
  if (phrase.empty()) throw InputError("nothing is left of that line without its nicknames");

  // The phrases that are stored may be spelt in other ways, and allow the same lines.
  const Rules rules = call.context().settings.rules;
  const std::string key = r9k::phrase_key(rules, phrase);
  std::vector<std::string> spellings =
      call.context().store.ledger().overrides(call.room().key(), Override::allow);
  std::erase_if(spellings,
                [&](const std::string& stored) { return r9k::phrase_key(rules, stored) != key; });
  if (spellings.empty()) spellings.push_back(phrase);

  Rows rows;
  for (const std::string& spelling : spellings) {
    rows.push_back(change(call, call.room(), Override::allow, spelling, allowed,
                          fmt::format("{} '{}'", allowed ? "allowed" : "disallowed", spelling)));
  }
  return rows;
}

/// The entry that a word stands for when it is not a member's nickname: a mask, or an account.
std::string exempt_entry(std::string_view word) {
  const std::string entry = text::lower_ascii(word);
  const bool is_name = !entry.starts_with("$a:") && entry.find_first_of("!@") == std::string::npos;
  return is_name ? "$a:" + entry : entry;
}

Subject whom_to_exempt(const Call& call) {
  if (call.room().warden().member(call.word) == nullptr) {
    const bool has_accounts = call.context().may_see_accounts();
    if (const auto cause = moderation::why_exempts_nobody(call.word, has_accounts)) {
      throw InputError(*cause);
    }
    return {std::string(call.word), exempt_entry(call.word)};
  }
  Subject subject = subject_of(call);
  if (subject.member->account.empty() && subject.person.find_first_of("*?!") != std::string::npos) {
    throw InputError(fmt::format("{} would be a mask that fits others too; write a narrower one",
                                 text::quote(subject.person)));
  }
  return subject;
}

Subject whom_to_unexempt(const Call& call) {
  const std::vector<std::string>& entries = call.room().examiner().exempted();
  const std::string entry = exempt_entry(call.word);
  if (std::ranges::find(entries, entry) != entries.end()) return {std::string(call.word), entry};
  return subject_of(call);
}

Rows set_exempt(const Call& call, bool exempted) {
  const Subject subject = exempted ? whom_to_exempt(call) : whom_to_unexempt(call);
  return {change(call, call.room(), Override::exempt, subject.person, exempted,
                 fmt::format("{} {} ({})", exempted ? "exempted" : "unexempted", subject.nick,
                             subject.person))};
}

Rows set_paused(const Call& call, bool paused) {
  Rows rows;
  for (Room* const room : call.rooms) {
    rows.push_back(change(call, *room, Override::pause, "", paused, paused ? "paused" : "resumed"));
  }
  return rows;
}

}  // namespace

Rows check(const Call& call) {
  Examiner& examiner = call.room().examiner();
  const moderation::Reason reason = examiner.rehearse(examiner.read(call.text));
  const std::string verdict(moderation::verdict_names[verdict_of(reason)]);
  const std::string reason_name(moderation::reason_names[reason]);
  const std::string normalised(examiner.normalised());
  return {{fmt::format("{} ({}): {}", verdict, reason_name, normalised),
           {{"channel", call.room().name()},
            {"verdict", verdict},
            {"reason", reason_name},
            {"normalised", normalised}}}};
}

Rows forget(const Call& call) {
  Room& room = call.room();
  const Line line = room.examiner().read(call.text).line;
  call.guard.commit([&] {
    if (!room.examiner().history().forget(line)) {
      throw InputError("that line is not in the history of " + room.name());
    }
    room.record(call.caller.name, "forgot a line");  // The store holds no chat, not even here.
  });
  return {{room.name() + ": forgot the line", {{"channel", room.name()}}}};
}

Rows allow(const Call& call) {
  return call.text.empty() ? list(call, Override::allow) : set_allowed(call, true);
}

Rows disallow(const Call& call) {
  return set_allowed(call, false);
}

Rows exempt(const Call& call) {
  return call.word.empty() ? list(call, Override::exempt) : set_exempt(call, true);
}

Rows unexempt(const Call& call) {
  return set_exempt(call, false);
}

Rows pause(const Call& call) {
  return set_paused(call, true);
}

Rows resume(const Call& call) {
  return set_paused(call, false);
}

}  // namespace unsaid::guard
