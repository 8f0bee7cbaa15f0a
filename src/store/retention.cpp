#include "store/retention.h"

#include <algorithm>

namespace unsaid::store {

ChannelRetention Retention::after_write(const ChannelRetention& stored,
                                        std::optional<Seconds> used) const {
  if (writer == Writer::logs && stored.has_moderator()) return stored;
  return {writer, used};
}

ChannelRetention Retention::after_sweep(std::string_view channel,
                                        const ChannelRetention& stored) const {
  if (writer == Writer::logs || stored.writer != writer) return stored;
  return {writer, remember(channel)};
}

std::optional<Seconds> Retention::lifetime(std::string_view channel,
                                           const ChannelRetention& stored) const {
  // A run over a log should not have to read a moderator's whole history.
  if (writer == Writer::logs) return stored.has_moderator() ? std::nullopt : stored.remember;
  // Unlike the bot, `serve` and the module answer for any channel that is named.
  const bool is_own = stored.writer == writer || (!stored.has_moderator() && writer != Writer::bot);
  return is_own ? remember(channel) : stored.remember;
}

void SweepSchedule::note(std::optional<Seconds> remember) {
  if (remember) rest_ = std::clamp(*remember / 10, Seconds(1), rest_);
}

bool SweepSchedule::run(Time now, const std::function<bool()>& step) {
  if (!started_) {
    // A clock that was set back must not put the next round off.
    if (ended_ && now >= *ended_ && now - *ended_ < std::max(rest_, least_rest_)) return false;
    started_ = now;
  }
  const Seconds taken = now - *started_;
  try {
    if (step()) return true;
  } catch (...) {
    end_round(now, Seconds(5));
    throw;
  }
  end_round(now, std::min<Seconds>(taken, std::chrono::hours(1)));
  return false;
}

void SweepSchedule::end_round(Time now, Seconds least_rest) {
  started_.reset();
  ended_ = now;
  least_rest_ = least_rest;
}

}  // namespace unsaid::store
