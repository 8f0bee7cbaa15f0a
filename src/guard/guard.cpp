#include "guard/guard.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "guard/commands.h"

namespace unsaid::guard {
namespace {

using namespace std::chrono_literals;

/// While the store fails, one attempt in this time keeps a locked one from stalling the bot.
constexpr auto store_retry = 5s;

/// For the bot's own channels.
constexpr auto sweep_interval = 10s;

/// For the rest of the store, and while a sweep of that is under way. The first is also the longest
/// that the bot sleeps, so that it sees if the system's clock is set.
constexpr std::chrono::milliseconds store_sweep_interval = 1s;
constexpr std::chrono::milliseconds store_sweep_pause = 50ms;

/// In a flood, lines are gathered for a moment. A commit writes each page that it touches once, so
/// a large one costs little more than a small one.
constexpr std::size_t bulky_size = 4096;
constexpr auto gathering = 100ms;

/// Members of a council only take note of most mutes. That can wait until the votes in hand are
/// done, and the others make up for what a crash loses.
constexpr auto note_taking = 20ms;

template <class... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};

}  // namespace

Guard::Guard(Setup setup, store::Store& store, irc::Now now)
    : context_{.store = store, .settings = std::move(setup.settings), .now = now},
      server_(std::move(setup.server)),
      client_settings_(std::move(setup.client)),
      reread_(std::move(setup.reread)),
      next_sweep_(now.instant + sweep_interval),
      next_store_sweep_(now.instant + store_sweep_interval),
      next_deadline_(next_store_sweep_) {
  set_retention();
  for (const irc::WantedChannel& channel : client_settings_.channels) {
    rooms_.emplace_back(context_, channel.name);
  }
  if (setup.charter) delegate_.emplace(std::move(*setup.charter), context_, rooms_);
  for (const store::Mute& mute : store.mutes()) {
    if (room(mute.channel) != nullptr) continue;
    context_.output.log.push_back(
        fmt::format("{}: the mute {} stays until the bot is sent to that channel again",
                    mute.channel, mute.mask));
  }
}

void Guard::connected(irc::Now now) {
  splitter_ = irc::LineSplitter(irc::line_limit);
  context_.client = std::make_unique<irc::Client>(client_settings_, replays_, now.instant);
  tick(now);
}

void Guard::disconnected(irc::Now now) {
  context_.now = now;
  settle();
  context_.client.reset();
  if (delegate_) delegate_->lose_sight();
  for (Room& each : rooms_) each.lose_members();
  tick(now);
}

void Guard::receive(std::string_view bytes, irc::Now now) {
  context_.now = now;
  const bool bulky = bytes.size() >= bulky_size;
  irc::Events events;
  while (context_.client && !context_.output.hang_up) {
    const std::optional<irc::LineSplitter::Line> line = splitter_.take(bytes);
    if (!line) break;
    if (line->too_long) {
      handle(irc::Trouble{irc::Trouble::Kind::broken,
                          "the server sent a line that is too long for IRC"});
    }
    context_.client->receive(line->text, now, events);
    for (irc::Event& event : events) handle(std::move(event));
    events.clear();
  }
  if (bulky) gather_until_ = std::min(gather_until_, now.instant + gathering);
  if (bulky && now.instant < gather_until_) {
    next_deadline_ = std::min(next_deadline_, gather_until_);
  } else {
    act();
  }
}

void Guard::tick(irc::Now now) {
  context_.now = now;
  if (now.instant >= next_sweep_) sweep();
  if (now.instant >= next_store_sweep_) sweep_store();
  act();
}

Reply Guard::execute(std::string_view line, const std::string& actor, irc::Now now) {
  context_.now = now;
  settle();
  Reply reply = run_command(*this, line, {.name = actor});
  act();
  return reply;
}

void Guard::leave(irc::Now now) {
  tick(now);
  settle();
  if (context_.client) context_.client->outbox().send("QUIT :Stopped", now.instant);
}

Output Guard::take_output() {
  if (context_.client) context_.output.bytes = context_.client->outbox().take_bytes();
  if (council() != nullptr) context_.output.mail = council()->take_mail();
  return std::exchange(context_.output, {});
}

Room* Guard::room(std::string_view name) {
  const auto found = std::ranges::find_if(rooms_, [&](const Room& each) {
    return irc::same_name(each.name(), name, context_.case_mapping());
  });
  return found == rooms_.end() ? nullptr : &*found;
}

void Guard::handle(irc::Event event) {
  Output& output = context_.output;
  const auto follow = [this](const auto& change) {
    if (Room* const here = room(change.channel)) here->follow(change);
  };
  if (delegate_) delegate_->follow(event);
  std::visit(Overloaded{[&](const irc::Registered& /*event*/) {
                          output.log.push_back(fmt::format(
                              "connected to {} as {}{}", server_, context_.client->nick(),
                              context_.dry_run() ? ", for a dry run" : ""));
                        },
                        [&](irc::Said said) {
                          if (Room* const here = room(said.channel)) here->hear(std::move(said));
                        },
                        [&](const irc::Whispered& whispered) {
                          if (delegate_ && delegate_->take(whispered)) return;
                          settle();
                          answer_whisper(*this, whispered);
                        },
                        [&](const irc::MuteChanged& change) {
                          if (!change.set)
                            settle();  // A repeat that came before a lift belongs to that mute.
                          follow(change);
                        },
                        [&](const irc::Trouble& trouble) {
                          if (trouble.kind == irc::Trouble::Kind::passing) {
                            output.log.push_back(trouble.reason);
                          } else if (!output.hang_up) {
                            output.hang_up = trouble;
                          }
                        },
                        follow},
             std::move(event));
}

void Guard::commit(const std::function<void()>& work) {
  const auto undo = [&] {
    for (Room& each : rooms_) each.not_saved();
  };
  try {
    context_.store.transact([&] {
      work();
      for (Room& each : rooms_) each.save();
      if (council() != nullptr) council()->record().save(context_.store.ledger());
    });
  } catch (const store::StoreError& error) {
    undo();
    note_store_failure(error);
    throw;
  } catch (...) {
    undo();
    throw;
  }
  if (std::exchange(store_failure_, std::nullopt)) {
    context_.output.log.emplace_back("the store works again");
  }
  // Before the rooms: the lines that they pass on may decide votes, which are yet to be saved.
  if (council() != nullptr) council()->record().saved();
  for (Room& each : rooms_) each.saved();
}

void Guard::note_store_failure(const store::StoreError& error) {
  if (!store_failure_) {
    context_.output.log.push_back(
        fmt::format("the store has failed, so nobody is muted until it works: {}", error.what()));
  }
  store_failure_ = error.what();
  next_attempt_ = context_.now.instant + store_retry;
}

void Guard::reload() {
  context_.settings = reread_();
  set_retention();
  for (Room& each : rooms_) each.configure();
  if (delegate_) delegate_->configure();
}

bool Guard::needs_saving() const {
  return std::ranges::any_of(rooms_, &Room::needs_saving) ||
         (council() != nullptr && council()->record().needs_saving());
}

void Guard::settle_soon() {
  if (!needs_saving()) {
    settle_by_ = irc::never;
    return;
  }
  settle_by_ = std::min(settle_by_, context_.now.instant + note_taking);
  if (!delegate_ || context_.now.instant >= settle_by_ ||
      std::ranges::any_of(rooms_, &Room::is_held_up)) {
    settle();
  }
}

void Guard::settle() {
  settle_by_ = irc::never;
  if (!needs_saving()) return;
  if (store_failure_ && context_.now.instant < next_attempt_) {
    for (Room& each : rooms_) each.not_saved();
    return;
  }
  try {
    commit([&] {
      for (Room& each : rooms_) each.judge();
    });
  } catch (const store::StoreError&) {  // NOLINT(bugprone-empty-catch): commit has reported it.
  }
}

void Guard::act() {
  gather_until_ = irc::never;
  settle_soon();
  if (delegate_) {
    delegate_->confer();
    settle_soon();
  }
  irc::Events events;
  bool held_back = false;
  // A review can call for more to be stored and sent, such as +m or a fresh list.
  for (int pass = 0; pass < 2; ++pass) {
    if (context_.client) {
      context_.client->tick(context_.now.instant, events);
      held_back = !send_modes();
    }
    for (Room& each : rooms_) each.review();
    settle_soon();
  }
  for (irc::Event& event : events) handle(std::move(event));

  next_deadline_ = std::min({next_sweep_, next_store_sweep_, settle_by_});
  if (council() != nullptr) next_deadline_ = std::min(next_deadline_, council()->next_deadline());
  for (Room& each : rooms_)
    next_deadline_ = std::min(next_deadline_, each.warden().next_deadline());
  if (!context_.client) return;
  irc::Outbox& outbox = context_.client->outbox();
  outbox.release(irc::Lane::redaction, context_.now.instant);
  next_deadline_ = std::min({next_deadline_, context_.client->next_deadline(),
                             held_back ? outbox.ready_at() : irc::never});
}

/// Returns false if the pace stopped it, so that there may be more.
bool Guard::send_modes() {
  for (std::size_t idle = 0; idle < rooms_.size();) {
    if (context_.client->outbox().ready_at() > context_.now.instant) return false;
    next_room_ = (next_room_ + 1) % rooms_.size();
    idle = rooms_[next_room_].warden().send_modes() ? 0 : idle + 1;
  }
  return true;
}

void Guard::sweep() {
  settle();
  next_sweep_ = context_.now.instant + sweep_interval;
  for (Room& each : rooms_) {
    if (store_failure_ || !each.examiner().policy().remember) continue;
    try {
      commit([&] { each.examiner().history().sweep(context_.time()); });
    } catch (const store::StoreError&) {
      return;  // commit has reported it.
    }
  }
}

void Guard::sweep_store() {
  next_store_sweep_ = context_.now.instant + store_sweep_interval;
  if (store_failure_) return;
  try {
    if (context_.dry_run()) context_.rehearsal->sweep(context_.time());
    if (context_.store.sweep(context_.time())) {
      next_store_sweep_ = context_.now.instant + store_sweep_pause;
    }
  } catch (const store::StoreGone& error) {
    note_store_failure(error);
  } catch (const store::StoreError& error) {
    // Judging goes on, as the trouble may be in a channel or a shard that is not the bot's.
    if (std::exchange(sweep_failure_, error.what()) != error.what()) {
      context_.output.log.push_back("cannot free expired lines for now: " + sweep_failure_);
    }
  }
}

void Guard::set_retention() {
  const store::Retention retention{store::Writer::bot, context_.settings.remember_by_channel()};
  context_.store.set_retention(retention);
  if (context_.dry_run()) context_.rehearsal->set_retention(retention);
}

}  // namespace unsaid::guard
