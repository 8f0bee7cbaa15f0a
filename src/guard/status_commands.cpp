// Commands about the bot as a whole.

#include <algorithm>

#include <fmt/core.h>

#include "guard/commands.h"
#include "guard/council_rows.h"
#include "irc/mute_syntax.h"
#include "text/printable.h"

namespace unsaid::guard {
namespace {

Row connection_row(const Call& call) {
  const Context& context = call.context();
  const bool connected = context.client && context.client->registered();
  const std::string nick = connected ? context.client->nick() : "";
  const std::optional<std::string>& failure = call.guard.store_failure();
  std::string text = connected ? fmt::format("connected to {} as {}", call.guard.server(), nick)
                               : "trying to connect to " + call.guard.server();
  if (context.dry_run()) text += "; dry run";
  if (failure) text += "; the store has failed, so nobody is muted";
  if (failure && call.caller.user == nullptr) text += ": " + *failure;
  return {text,
          {{"type", "connection"},
           {"server", call.guard.server()},
           {"connected", connected},
           {"nick", nick},
           {"dry_run", context.dry_run()},
           {"store_ok", !failure}}};
}

Row channel_row(const Context& context, Room& room) {
  const Warden& warden = room.warden();
  const irc::Channel* const channel = warden.channel();
  const std::size_t members = channel == nullptr ? 0 : channel->members.size();
  const std::string preset(moderation::preset_names[context.settings.preset_for(room.key())]);
  std::string state = "not joined";
  if (channel != nullptr) state = warden.has_ops() ? "has ops" : "has no ops";
  if (room.examiner().paused()) state += ", paused";
  if (warden.is_full()) state += ", ban list full";
  if (warden.in_raid()) state += ", raided";
  return {fmt::format("{}: {}; preset {}; {}; {} judged, {} blocked", room.name(), state, preset,
                      text::counted(members, "member"),
                      text::counted(static_cast<std::uint64_t>(room.lines_judged()), "line"),
                      text::with_commas(static_cast<std::uint64_t>(room.lines_blocked()))),
          {{"type", "channel"},
           {"channel", room.name()},
           {"joined", channel != nullptr},
           {"ops", warden.has_ops()},
           {"ready", warden.can_act()},
           {"paused", room.examiner().paused()},
           {"list_full", warden.is_full()},
           {"raid", warden.in_raid()},
           {"preset", preset},
           {"members", static_cast<std::int64_t>(members)},
           {"lines", room.lines_judged()},
           {"blocked", room.lines_blocked()}}};
}

Row mute_row(const Context& context, const Room& room, const store::Mute& mute) {
  const Seconds left = std::max(Seconds(0), mute.until - context.next_second());
  std::string state = text::format_duration(left) + " left";
  if (mute.until <= context.time()) state = "waiting to be lifted";
  return {fmt::format("{}: {} is muted ({}), {}{}", room.name(),
                      mute.mask == irc::everyone ? "everyone" : mute.nick, mute.mask, state,
                      mute.confirmed ? "" : ", waiting to be set"),
          {{"type", "mute"},
           {"channel", room.name()},
           {"nick", mute.nick},
           {"mask", mute.mask},
           {"seconds_left", left.count()},
           {"in_force", mute.confirmed}}};
}

}  // namespace

Rows status(const Call& call) {
  Rows rows{connection_row(call)};
  for (Room* const room : call.rooms) {
    rows.push_back(channel_row(call.context(), *room));
    for (const MuteBook::Entry& entry : room->book().entries()) {
      rows.push_back(mute_row(call.context(), *room, entry.mute));
    }
  }
  if (const council::Assembly* const council = call.guard.council()) {
    std::ranges::move(council_rows(*council, call.caller.user == nullptr),
                      std::back_inserter(rows));
  }
  return rows;
}

Rows show_log(const Call& call) {
  const bool console = call.caller.user == nullptr;
  const std::size_t usual = console ? 20 : 5;
  const std::size_t most = call.count == 0 ? usual : call.count;
  store::Ledger& ledger = call.context().store.ledger();
  std::vector<store::Action> actions;
  if (console && !call.channel_named) {
    actions = ledger.actions("", most);
  } else {
    for (const Room* const room : call.rooms) {
      std::ranges::move(ledger.actions(room->key(), most), std::back_inserter(actions));
    }
  }

  Rows rows;
  for (const auto& [when, channel, actor, what] : actions) {
    const std::string time = format_time(when);
    rows.push_back({fmt::format("{} {} {}: {}", time, channel.empty() ? "*" : channel, actor, what),
                    {{"time", time}, {"channel", channel}, {"actor", actor}, {"action", what}}});
  }
  if (rows.empty()) rows.push_back({"nothing has been done yet"});
  return rows;
}

Rows reload(const Call& call) {
  call.guard.reload();
  Context& context = call.context();
  const store::Action action{context.time(), "", call.caller.name, "reloaded the settings"};
  context.output.log.push_back(action.actor + " " + action.what);
  try {
    call.guard.commit([&] { context.store.ledger().append(action); });
  } catch (const store::StoreError&) {
    return {{action.what + ", but the store has failed, so that is not on the record"}};
  }
  return {{action.what}};
}

}  // namespace unsaid::guard
