#include "council/catch_up.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "council/wire.h"

namespace unsaid::council {
namespace {

using namespace std::chrono_literals;

/// A page ends with the item that takes it past this.
constexpr std::size_t page_bytes = frame_limit / 4;
constexpr std::size_t most_mutes = 8;  // Of one person.

constexpr auto page_interval = 50ms;
constexpr auto reading_interval = 1s;

}  // namespace

Page page_for(const Ask& ask, const Record& record, const MutesOf& mutes_of, Instant now) {
  Page page{.serial = ask.serial};
  auto next = record.dossiers().upper_bound(ask.after);
  for (std::size_t bytes = 0; next != record.dossiers().end() && bytes < page_bytes; ++next) {
    Page::Item item{next->first, next->second, mutes_of(next->first, now)};
    item.mutes.resize(std::min(item.mutes.size(), most_mutes));
    bytes += wire::encode(item).size();
    page.items.push_back(std::move(item));
  }
  page.last = next == record.dossiers().end();
  return page;
}

void CatchUp::receive(Id sender, Page page) {
  if (page.serial != serial_ || !awaited_[sender]) return;
  awaited_.reset(sender);
  pages_.push_back(std::move(page));
}

void CatchUp::tick(const MemberSet& linked, Instant now) {
  awaited_ &= linked;
  if (asked_ && (awaited_.none() || now >= *asked_ + 2 * charter_.round)) {
    const Instant asked = *asked_;
    weigh_pages(std::chrono::ceil<Seconds>(now - asked));
    cursor_ = next_cursor();
    next_ask_ = asked + (cursor_ ? page_interval : reading_interval);
    asked_.reset();
    awaited_.reset();
    pages_.clear();
  }
  const bool wanted = !asked_ && (cursor_ || requested_) && linked.count() >= charter_.quorum();
  if (wanted && now >= next_ask_) {
    if (!cursor_) requested_ = false;
    cursor_ = cursor_.value_or(Subject());
    asked_ = now;
    awaited_ = linked;
    const Ask ask{++serial_, *cursor_};
    for (const Id member : charter_.members()) handlers_.post(member, ask);
  }
  deadline_ = wanted ? next_ask_ : irc::never;
  if (asked_) deadline_ = *asked_ + 2 * charter_.round;
}

void CatchUp::weigh_pages(Seconds age) {
  std::map<Subject, std::vector<const Page::Item*>> reports;
  for (const Page& page : pages_) {
    for (const Page::Item& item : page.items) reports[item.subject].push_back(&item);
  }
  for (const auto& [subject, items] : reports) {
    weigh_dossiers(subject, items);
    weigh_mutes(subject, items, age);
  }
}

void CatchUp::weigh_dossiers(const Subject& subject,
                             const std::vector<const Page::Item*>& items) const {
  const Dossier ours = record_.dossier(subject);
  const auto holders = [&](const Dossier& dossier) {
    return std::ranges::count(items, dossier, &Page::Item::dossier) + (dossier == ours ? 1 : 0);
  };
  // Of two that end with the same vote, one has missed an earlier one.
  const auto weight = [&](const Dossier& dossier) {
    return std::tuple(dossier.as_of, holders(dossier), dossier.standing.strikes);
  };
  const Dossier* best = &ours;
  for (const Page::Item* const item : items) {
    const Dossier& theirs = item->dossier;
    if (holders(theirs) >= charter_.quorum() && weight(theirs) > weight(*best)) best = &theirs;
  }
  if (best != &ours) handlers_.newer(subject, *best);
}

void CatchUp::weigh_mutes(const Subject& subject, const std::vector<const Page::Item*>& items,
                          Seconds age) const {
  std::map<std::tuple<std::string, std::string, std::string, bool>, std::vector<Seconds>> reports;
  for (const Page::Item* const item : items) {
    std::set<std::string_view> masks;
    for (const RunningMute& mute : item->mutes) {
      if (!masks.insert(mute.mask).second) continue;
      reports[{mute.mask, mute.setter, mute.nick, mute.devoiced}].push_back(mute.left);
    }
  }
  for (auto& [mute, times] : reports) {
    if (times.size() < charter_.quorum()) continue;
    // Clocks differ a little, so take the longest time that a good member vouches for. It must
    // not grow on the way, or a liar could prolong a mute by causing one reading after another.
    std::ranges::sort(times, std::greater());
    const auto& [mask, setter, nick, devoiced] = mute;
    handlers_.running(
        subject, {mask, setter, nick, devoiced, std::max(times[charter_.tolerated()], age) - age});
  }
}

/// Where the (m + 1)th shortest page ends: no sooner than a good member's, so liars cannot stall.
std::optional<Subject> CatchUp::next_cursor() const {
  std::vector<Subject> ends;
  for (const Page& page : pages_) {
    if (!page.last) ends.push_back(page.items.back().subject);
  }
  if (ends.size() < charter_.quorum()) return std::nullopt;
  std::ranges::sort(ends);
  return ends[charter_.tolerated()];
}

}  // namespace unsaid::council
