// The part of a MuteBook that shares mutes with a council. Every member books each agreed mute, and
// follows what the others do about it, so that any of them can take over.

#include <algorithm>

#include "guard/colleagues.h"
#include "guard/mute_book.h"
#include "irc/mute_syntax.h"

namespace unsaid::guard {

using Step = MuteBook::Entry::Step;

namespace {

using namespace std::chrono_literals;

/// Time to learn from the others whether an old mute's mask has come to stand for a new mute.
constexpr auto catch_up_time = 5s;

/// After this, a member without ops drops a mute that it does not know to be still set.
constexpr auto bystander_patience = 1min;

}  // namespace

bool MuteBook::add_agreed(store::Mute mute, std::string notice, Mandate mandate,
                          const irc::Channel& channel) {
  // A member who was quicker to decide may have set it by now, and even lifted it.
  const auto done = std::ranges::find_if(settings_, [&](const Setting& setting) {
    return setting.instant >= mandate.line_seen && !(setting.booked && mandate.for_strike) &&
           irc::covers(setting.mask, mandate.offender, context_.case_mapping());
  });
  if (done != settings_.end()) {
    done->booked = true;
    mute.mask = done->mask;
    mute.setter = done->setter;
    mute.until = done->time + mandate.duration;
    if (on_list(mute, channel) != nullptr) adopt(mute);
    return true;
  }

  const auto known = find(mute.mask);
  const bool in_force = known != entries_.end() && known->mute.confirmed;
  if (const auto earlier = known == entries_.end() ? std::nullopt : known->mandate) {
    mandate.duration = std::max(mandate.duration, earlier->duration);
    mandate.decided = earlier->decided;
  }
  // Until the MODE says when it starts, allow for every member's turn.
  if (!in_force) mute.until += turn_length * mandate.order.size();
  const std::string mask = mute.mask;
  if (!add(std::move(mute), std::move(notice))) return false;
  Entry& entry = *find(mask);
  entry.agreed = true;
  if (!in_force) entry.mandate = std::move(mandate);
  return true;
}

void MuteBook::adopt(const store::Mute& mute) {
  auto entry = find(mute.mask);
  if (entry == entries_.end()) {
    if (entries_.size() >= limit) return;
    entry = entries_.insert(entry, {.mute = mute});
  }
  if (entry->cut_short || entry->step == Step::lifting) return;  // The others have yet to see that.
  entry->agreed = true;
  entry->mute.until = entry->mandate ? mute.until : std::max(entry->mute.until, mute.until);
  entry->mandate.reset();
  entry->mute.setter = mute.setter;
  if (!entry->mute.confirmed) stand_down(*entry, mute.setter);
}

void MuteBook::follow_council(const irc::MuteChanged& change) {
  if (settings_.size() == limit) settings_.pop_front();
  settings_.push_back({change.target, change.by, context_.now.instant, context_.next_second()});

  auto entry = find(change.target);
  if (entry == entries_.end()) {
    // The setter may know of a reason for a wider or narrower mask.
    entry = std::ranges::find_if(entries_, [&](const Entry& each) {
      return each.mandate && each.step == Step::idle &&
             irc::covers(change.target, each.mandate->offender, context_.case_mapping());
    });
  }
  if (entry == entries_.end()) {
    // A server that was slow to read us can set a mute again after the others have lifted it.
    const auto late = std::ranges::find_if(overtaken_, [&](const store::Mute& mute) {
      return irc::same_name(mute.mask, change.target, context_.case_mapping());
    });
    if (late == overtaken_.end() || colleague_called(context_, change.by)) return;
    entry = entries_.insert(entry, {.mute = *late});
    entry->mute.until = context_.time();
    overtaken_.erase(late);
  }
  settings_.back().booked = true;
  if (!irc::same_name(entry->mute.mask, change.target, context_.case_mapping())) {
    if (entry->stored) erased_.push_back(entry->mute.mask);
    entry->stored.reset();
    entry->mute.mask = change.target;
  }
  if (!entry->mute.confirmed) stand_down(*entry, change.by);
}

void MuteBook::stand_down(Entry& entry, const std::string& setter) {
  if (entry.step == Step::setting && colleague_called(context_, setter)) {
    if (overtaken_.size() == limit) overtaken_.pop_front();
    overtaken_.push_back(entry.mute);
  }
  confirm(entry, setter);
}

void MuteBook::rejoin_council() {
  for (Entry& entry : entries_) {
    // Whatever was still to be set, the others have seen to. The list will show if it is there.
    if (!entry.mute.confirmed) confirm(entry, entry.mute.setter);
    entry.notice.clear();
    entry.mute.until = std::max(entry.mute.until, context_.next_second() + catch_up_time);
  }
}

void MuteBook::take_turns(const irc::Channel& channel) {
  const council::Charter& charter = context_.council->charter();
  const irc::Client& client = *context_.client;
  const auto is_ours = [&](const Entry& entry) {
    return client.features().same(entry.mute.setter, client.nick());
  };
  for (Entry& entry : entries_) {
    entry.turn = {};
    if (is_over(entry)) {
      if (entry.cut_short || is_ours(entry)) continue;
      const council::Id first = colleague_called(context_, entry.mute.setter).value_or(1);
      entry.turn = context_.instant_of(entry.mute.until) +
                   wait_for_turn(context_, channel, council::rotation(charter, first));
    } else if (entry.mandate) {
      entry.turn = entry.mandate->decided + wait_for_turn(context_, channel, entry.mandate->order);
    }
  }
  if (client.is_operator(channel)) return;
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool missed = !is_ours(*entry) && on_list(entry->mute, channel) == nullptr &&
                        entry->mute.until + bystander_patience <= context_.time();
    entry = missed ? erase(entry) : std::next(entry);
  }
}

irc::Instant MuteBook::next_turn() const {
  irc::Instant next = irc::never;
  for (const Entry& entry : entries_) {
    if (!is_our_turn(entry)) next = std::min(next, entry.turn);
  }
  return next;
}

}  // namespace unsaid::guard
