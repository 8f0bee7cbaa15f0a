#include "bot/vitals.h"

#include <algorithm>

namespace unsaid::bot {
namespace {

using namespace std::chrono_literals;
using guard::Room;
using http::Metric;
using Kind = Metric::Kind;

http::Sample sample(auto value, std::vector<std::pair<std::string, std::string>> labels = {}) {
  return {static_cast<double>(value), std::move(labels)};
}

/// It names no channel, as those may be secret.
std::string trouble_of(guard::Guard& guard) {
  const guard::Context& context = guard.context();
  if (guard.store_failure()) return "the store has failed";
  if (!context.client || !context.client->registered()) return "not connected to the server";
  const auto is_out = [](Room& room) { return room.warden().channel() == nullptr; };
  if (std::ranges::any_of(guard.rooms(), is_out)) return "not in all of its channels";
  if (guard.council() != nullptr && !guard.council()->is_sound()) {
    return "too few members of the council are linked";
  }
  return "";
}

std::vector<Metric> metrics_of(guard::Guard& guard) {
  Metric lines{"unsaid_lines_total", Kind::counter, "Lines judged."};
  Metric strikes{"unsaid_strikes_total", Kind::counter, "Lines that earned a strike."};
  Metric mutes{"unsaid_mutes", Kind::gauge, "Mutes that are set, or are about to be."};
  Metric ops{"unsaid_ops", Kind::gauge, "Whether the bot is in the channel with ops."};
  for (Room& room : guard.rooms()) {
    const std::pair<std::string, std::string> channel{"channel", room.key()};
    lines.samples.push_back(
        sample(room.lines_judged() - room.lines_blocked(), {channel, {"verdict", "keep"}}));
    lines.samples.push_back(sample(room.lines_blocked(), {channel, {"verdict", "block"}}));
    strikes.samples.push_back(sample(room.strikes_given(), {channel}));
    mutes.samples.push_back(sample(room.book().entries().size(), {channel}));
    ops.samples.push_back(sample(room.warden().has_ops(), {channel}));
  }
  const auto& client = guard.context().client;
  std::vector<Metric> metrics{lines, strikes, mutes, ops};
  metrics.push_back({"unsaid_connected",
                     Kind::gauge,
                     "Whether the IRC server has let the bot in.",
                     {sample(client && client->registered())}});
  metrics.push_back({"unsaid_store_up",
                     Kind::gauge,
                     "Whether the store worked when it was last needed.",
                     {sample(!guard.store_failure())}});
  if (const council::Assembly* const council = guard.council()) {
    metrics.push_back({"unsaid_council_links",
                       Kind::gauge,
                       "Other members that are linked.",
                       {sample(council->linked().count())}});
    metrics.push_back({"unsaid_council_votes_total",
                       Kind::counter,
                       "Votes held.",
                       {sample(council->minutes().count())}});
  }
  return metrics;
}

}  // namespace

VitalsBoard::VitalsBoard(http::Access access)
    : monitor_(std::move(access), [this] { return latest(); }) {}

void VitalsBoard::tick(guard::Guard& guard, irc::Instant now) {
  if (now < next_reading_) return;
  next_reading_ = now + 1s;
  http::Vitals vitals{trouble_of(guard), metrics_of(guard)};
  const std::scoped_lock lock(mutex_);
  vitals_ = std::move(vitals);
  read_at_ = now;
}

http::Vitals VitalsBoard::latest() {
  const std::scoped_lock lock(mutex_);
  http::Vitals vitals = vitals_;
  if (std::chrono::steady_clock::now() - read_at_ > 30s) vitals.trouble = "the bot has stalled";
  return vitals;
}

}  // namespace unsaid::bot
