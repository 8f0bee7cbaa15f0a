#include "guard/mute_book.h"

#include <algorithm>
#include <array>
#include <utility>

#include "guard/colleagues.h"
#include "irc/mute_syntax.h"
#include "moderation/person.h"

namespace unsaid::guard {

using Step = MuteBook::Entry::Step;

MuteBook::MuteBook(Context& context, std::string key) : context_(context), key_(std::move(key)) {
  for (const store::Mute& mute : context_.store.mutes()) {
    if (mute.channel == key_) entries_.push_back({mute, mute, "", Step::idle, irc::Instant()});
  }
}

bool MuteBook::add(store::Mute mute, std::string notice) {
  if (const auto known = find(mute.mask); known != entries_.end()) {
    mute.mask = known->mute.mask;
    mute.setter = known->mute.setter;
    mute.until = std::max(mute.until, known->mute.until);
    mute.confirmed = known->mute.confirmed;
    mute.devoiced = known->mute.devoiced;
    if (mute.devoiced) mute.nick = known->mute.nick;
    known->mute = std::move(mute);
    known->notice = std::move(notice);
    known->cut_short = false;
    known->agreed = false;
    return true;
  }
  if (entries_.size() >= limit) return false;
  // One mode silences a whole raid, so it does not wait its turn.
  const auto place = mute.mask == irc::everyone ? entries_.begin() : entries_.end();
  entries_.insert(place, {.mute = std::move(mute), .notice = std::move(notice)});
  return true;
}

void MuteBook::end_at(std::string_view person, Time end) {
  for (Entry& entry : entries_) {
    if (entry.mute.person != person) continue;
    entry.mute.until = std::min(entry.mute.until, end);
    entry.mandate.reset();
    entry.cut_short = true;
  }
}

void MuteBook::rename(std::string_view from, const std::string& to) {
  for (Entry& entry : entries_) {
    if (entry.mute.nick != from) continue;
    if (to.empty()) {
      entry.notice.clear();
    } else {
      entry.mute.nick = to;
    }
  }
}

void MuteBook::changed(const irc::MuteChanged& change, const irc::Client& client) {
  const bool by_us = client.features().same(change.by, client.nick());
  const bool by_colleague = colleague_called(context_, change.by).has_value();
  if (change.set && context_.council != nullptr && (by_us || by_colleague)) follow_council(change);
  const auto entry = find(change.target);
  if (entry == entries_.end()) return;
  if (change.set) {
    if (by_us && entry->sent) {
      confirm(*entry, client.nick());
    } else if (!entry->mute.confirmed) {
      disown(entry);
    }
  } else if (by_us && entry->step == Step::lifting && !is_over(*entry)) {
    entry->mute.confirmed = false;  // They earned another while the last was being lifted.
    entry->step = Step::idle;
  } else if (entry->mute.confirmed) {
    ended_.push_back({entry->mute, change.by});
    // A member's lift gives the voice back too.
    if (entry->step == Step::lifting || by_colleague) entry->mute.devoiced = false;
    disown(entry);
  }
}

void MuteBook::listed(const irc::Channel& channel, const irc::Client& client) {
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    store::Mute& mute = entry->mute;
    entry->step = Step::idle;
    const irc::ListedMute* const listed = on_list(mute, channel);
    // No setter is shown for +m, nor for a mask that has been through a netsplit.
    const bool ours =
        listed != nullptr && entry->sent &&
        (listed->setter.empty() ? mute.confirmed || mute.mask == irc::everyone
                                : client.features().same(listed->setter, mute.setter) ||
                                      client.features().same(listed->setter, client.nick()));
    if (ours || (listed == nullptr && !mute.confirmed && !is_over(*entry))) {
      if (ours && entry->mandate) confirm(*entry, client.nick());
      mute.confirmed = ours;
      ++entry;
    } else {
      if (listed == nullptr && mute.confirmed) ended_.push_back({mute, ""});
      entry = disown(entry);
    }
  }
}

void MuteBook::plan(const irc::Channel& channel, bool list_has_room, irc::ModeLine& line) {
  if (context_.council != nullptr) take_turns(channel);
  std::erase_if(devoiced_, [&](const store::Mute& mute) {
    const irc::User* const user = member(mute, channel);
    return user == nullptr || irc::has(user->modes, 'v') ||
           line.add(std::array{irc::ModeChange{true, 'v', user->nick}});
  });
  plan_lifts(channel, line);
  plan_mutes(channel, list_has_room, line);
}

void MuteBook::plan_lifts(const irc::Channel& channel, irc::ModeLine& line) {
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    if (entry->step != Step::idle || !is_over(*entry) || !is_our_turn(*entry)) {
      ++entry;
      continue;
    }
    const irc::ListedMute* const listed = on_list(entry->mute, channel);
    if (listed == nullptr || !entry->mute.confirmed) {
      entry = disown(entry);
      continue;
    }
    std::vector<irc::ModeChange> changes{{false, listed->change.mode, listed->change.argument}};
    const irc::User* const user = member(entry->mute, channel);
    if (entry->mute.devoiced && user != nullptr) changes.push_back({true, 'v', user->nick});
    if (!line.add(changes)) return;
    entry->step = Step::lifting;
    entry->sent = context_.now.instant;
    ++entry;
  }
}

void MuteBook::plan_mutes(const irc::Channel& channel, bool list_has_room, irc::ModeLine& line) {
  if (!context_.client || context_.dry_run()) return;
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    if (!is_due(*entry) || !entry->stored ||
        (!list_has_room && entry->mute.mask != irc::everyone)) {
      ++entry;
    } else if (on_list(entry->mute, channel) != nullptr) {
      entry = disown(entry);
    } else {
      std::vector changes{irc::mute_change(entry->mute.mask, context_.client->features())};
      const irc::User* const user = member(entry->mute, channel);
      if (entry->mute.devoiced && user != nullptr) changes.push_back({false, 'v', user->nick});
      if (!line.add(changes)) return;
      entry->step = Step::setting;
      entry->sent = context_.now.instant;
      ++entry;
    }
  }
}

void MuteBook::expire() {
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    entry = !entry->sent && is_over(*entry) ? erase(entry) : std::next(entry);
  }
}

std::size_t MuteBook::backlog() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(entries_, [&](const Entry& entry) { return is_due(entry); }));
}

irc::Instant MuteBook::unanswered_since() const {
  irc::Instant since = irc::never;
  for (const Entry& entry : entries_) {
    if (entry.step != Step::idle) since = std::min(since, entry.sent.value_or(irc::never));
  }
  return since;
}

irc::Instant MuteBook::next_end() const {
  Time end = Time::max();
  for (const Entry& entry : entries_) {
    if (!is_over(entry)) end = std::min(end, entry.mute.until);
  }
  return end == Time::max() ? irc::never : context_.instant_of(end);
}

std::vector<std::pair<std::string, std::string>> MuteBook::take_notices() {
  std::vector<std::pair<std::string, std::string>> notices;
  for (Entry& entry : entries_) {
    if (entry.notice.empty() || !entry.mute.confirmed || entry.step != Step::idle) continue;
    const bool ours_to_tell = !colleague_called(context_, entry.mute.setter);
    if (!is_over(entry) && ours_to_tell) notices.emplace_back(entry.mute.nick, entry.notice);
    entry.notice.clear();
  }
  return notices;
}

std::vector<MuteBook::Ended> MuteBook::take_ended() {
  return std::exchange(ended_, {});
}

bool MuteBook::needs_saving() const {
  return !erased_.empty() || std::ranges::any_of(entries_, [](const Entry& entry) {
    return entry.stored != entry.mute;
  });
}

void MuteBook::save() {
  for (const std::string& mask : erased_) context_.store.remove_mute(key_, mask);
  for (const Entry& entry : entries_) {
    if (entry.stored != entry.mute) context_.store.put_mute(entry.mute);
  }
}

void MuteBook::saved() {
  erased_.clear();
  for (Entry& entry : entries_) {
    if (entry.stored != entry.mute) entry.stored = entry.mute;
  }
}

void MuteBook::not_saved() {
  std::erase_if(entries_, [](const Entry& entry) { return !entry.stored; });
  for (Entry& entry : entries_) {
    if (!entry.stored || entry.mute.until <= entry.stored->until) continue;
    entry.mute.until = entry.stored->until;
    entry.notice.clear();
  }
}

void MuteBook::confirm(Entry& entry, const std::string& setter) const {
  if (entry.mandate) entry.mute.until = context_.next_second() + entry.mandate->duration;
  entry.mandate.reset();
  entry.mute.confirmed = true;
  entry.mute.setter = setter;
  entry.step = Step::idle;
  entry.sent = context_.now.instant;
}

bool MuteBook::is_due(const Entry& entry) const {
  return entry.step == Step::idle && !entry.mute.confirmed && !is_over(entry) && is_our_turn(entry);
}

MuteBook::Iterator MuteBook::find(std::string_view mask) {
  return std::ranges::find_if(entries_, [&](const Entry& entry) {
    return irc::same_name(entry.mute.mask, mask, context_.case_mapping());
  });
}

MuteBook::Iterator MuteBook::erase(Iterator entry) {
  if (entry->stored) erased_.push_back(entry->mute.mask);
  return entries_.erase(entry);
}

MuteBook::Iterator MuteBook::disown(Iterator entry) {
  if (entry->mute.devoiced && entry->sent) devoiced_.push_back(entry->mute);
  return erase(entry);
}

const irc::User* MuteBook::member(const store::Mute& mute, const irc::Channel& channel) const {
  const auto found = channel.members.find(irc::fold(mute.nick, context_.case_mapping()));
  // Somebody else may have the nickname by now.
  const bool same =
      found != channel.members.end() && moderation::person_of(found->second) == mute.person;
  return same ? &found->second : nullptr;
}

const irc::ListedMute* MuteBook::on_list(const store::Mute& mute,
                                         const irc::Channel& channel) const {
  const auto found = channel.mutes.find(irc::fold(mute.mask, context_.case_mapping()));
  return found == channel.mutes.end() ? nullptr : &found->second;
}

}  // namespace unsaid::guard
