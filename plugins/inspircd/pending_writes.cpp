#include "plugin/pending_writes.h"

#include <algorithm>

#include "moderation/live_strikes.h"

namespace unsaid::plugin {

void PendingWrites::Strikes::add_to(moderation::Standing& standing) const {
  for (const irc::Date date : dates) strike_live(channel->policy, standing, date);
}

bool PendingWrites::hold(const Errand& errand) {
  const auto* const strike = std::get_if<Strike>(&errand.kind);
  if (strike == nullptr)
    return (errand.in_bulk ? busy_ : quiet_).hold(*errand.channel, errand.line);

  const std::pair key(errand.channel->key, strike->person);
  if (strikes_.size() >= people_limit && !strikes_.contains(key)) return false;
  Strikes& strikes = strikes_[key];
  strikes.channel = errand.channel;
  strikes.dates.push_back(strike->date);
  strikes_due_ = std::min(strikes_due_, irc::Instant::clock::now() + interval);
  return true;
}

bool PendingWrites::is_repeat(const Terms& channel, const Line& line) const {
  return quiet_.is_repeat(channel, line) || busy_.is_repeat(channel, line);
}

void PendingWrites::add_strikes(const Terms& channel, const std::string& person,
                                moderation::Standing& standing) const {
  const auto found = strikes_.find({channel.key, person});
  if (found != strikes_.end()) found->second.add_to(standing);
}

void PendingWrites::release() {
  quiet_.release();
  busy_.release();
  if (!strikes_.empty()) strikes_due_ = {};
}

irc::Instant PendingWrites::due() const {
  return std::max(retry_at_, std::min({strikes_due_, quiet_.due(), busy_.due()}));
}

void PendingWrites::write_some(store::Store& store) {
  const irc::Instant now = irc::Instant::clock::now();
  try {
    if (now >= strikes_due_) write_strikes(store);
    if (now >= quiet_.due()) quiet_.write_some(store);
    if (now >= busy_.due()) busy_.write_some(store);
    locked_since_ = irc::never;
  } catch (const store::StoreBusy&) {
    retry_at_ = irc::Instant::clock::now() + interval;
    locked_since_ = std::min(locked_since_, now);
  }
}

void PendingWrites::write_strikes(store::Store& store) {
  store.transact([&] {
    for (const auto& [key, strikes] : strikes_) {
      store.update_standing(key.first, key.second,
                            [&](moderation::Standing& standing) { strikes.add_to(standing); });
    }
  });
  strikes_.clear();
  strikes_due_ = irc::never;
}

}  // namespace unsaid::plugin
