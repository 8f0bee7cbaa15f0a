// The part of a Room that carries out what a council has decided.

#include <fmt/format.h>

#include "guard/colleagues.h"
#include "guard/room.h"

namespace unsaid::guard {
namespace {

constexpr const char* council_name = "the council";

}  // namespace

void Room::enforce(const council::Ruling& ruling) {
  const council::Motion& motion = ruling.motion;
  irc::Said said = motion.said;
  follow_renames(said.author, motion.seen);
  const auto& [sanction, standing] = ruling.consequence;
  const council::Charter& charter = context_.council->charter();
  const std::vector<council::Id> order = ruling.succession(charter);
  const bool ours_to_do =
      warden_.has_ops() && wait_for_turn(context_, *warden_.channel(), order) == Seconds(0);
  if (ours_to_do) redact(said, motion.reason);

  using Kind = moderation::Sanction::Kind;
  const Seconds duration = standing.muted_until - std::chrono::floor<Seconds>(motion.time());
  const bool no_strike = sanction.kind == Kind::none;
  if (no_strike && (duration <= Seconds(0) || is_covered(said.author))) return;
  note_offence(said);

  std::string outcome = "warned";
  if (sanction.kind != Kind::warning) {
    outcome = impose(
        said, context_.next_second() + duration, duration, motion.reason,
        Mandate{said.author, duration, order, motion.seen, context_.now.instant, !no_strike});
    if (warden_.channel() != nullptr) book_.take_turns(*warden_.channel());
  } else if (ours_to_do) {
    warn(said, motion.reason);
  }
  if (no_strike) return;
  ++strikes_given_;
  record(council_name, fmt::format("ruled against {} ({}) by {} of {} votes: strike {}, {}",
                                   said.author.nick, motion.subject.person, ruling.hats.count(),
                                   charter.size(), standing.strikes, outcome));
}

void Room::follow_renames(irc::User& author, irc::Instant since) const {
  // Those that came together with the line were followed before it was judged.
  const auto first = std::ranges::upper_bound(renames_, since, {}, &Rename::time);
  for (const Rename& rename : std::ranges::subrange(first, renames_.end())) {
    if (author.nick == rename.from) author.nick = rename.to;
  }
}

void Room::grant_pardon(const std::string& person) {
  book_.end_at(person, context_.time());
  pardoned_.push_back(person);
  record(council_name, "pardoned " + person);
}

void Room::put_to_council(bool judged) {
  for (Heard& each : heard_) {
    if (each.said.id.empty() || !each.said.server_time) continue;
    // A member that cannot judge, or is paused, votes to keep.
    const bool abstains = !judged || examiner_.paused();
    context_.council->witness({.subject = {key_, person_of(each.said.author)},
                               .said = std::move(each.said),
                               .seen = each.seen,
                               .reason = abstains ? moderation::Reason::unsaid : each.reason},
                              context_.now.instant);
  }
}

}  // namespace unsaid::guard
