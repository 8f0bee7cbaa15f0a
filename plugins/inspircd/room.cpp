#include "plugin/room.h"

#include <algorithm>

#include <fmt/core.h>

#include "irc/features.h"
#include "moderation/live_strikes.h"
#include "moderation/reason_text.h"

namespace unsaid::plugin {
namespace {

using moderation::Reason;

std::string sentence_for(Reason reason) {
  std::string sentence(cause_of(reason));
  sentence.front() += 'A' - 'a';
  return sentence + '.';
}

}  // namespace

Room::Room(Clerk& clerk, std::string key, const config::Settings& settings)
    : clerk_(clerk), key_(std::move(key)), members_(settings.rules), batch_(settings.rules) {
  configure(settings);
}

void Room::configure(const config::Settings& settings) {
  auto terms = std::make_shared<const Terms>(Terms{key_, settings.policy_for(key_)});
  // A rehash for some other reason must not start the flood counts afresh.
  if (terms_ && terms_->policy == terms->policy) return;
  members_.set_common_words(terms->policy.common_words);
  screen_ = std::make_unique<moderation::Screen>(settings.rules, terms->policy);
  mirror_ = std::make_unique<Mirror>(clerk_, terms);
  terms_ = std::move(terms);
}

std::optional<std::string> Room::judge(const Speaker& speaker, std::string_view text,
                                       irc::Now now) {
  batch_.start().add(text);
  Line line = batch_.run(members_.nicknames(now.instant), clerk_.fingerprinter()).front();
  line.time = std::chrono::floor<Seconds>(now.date);
  const std::string person = moderation::person_of(speaker.user);
  const auto assess = [&](Verdict history, irc::Date pardoned_at) {
    if (!screen_->must_assess(history)) return Reason::unsaid;
    return screen_->assess(
        {.author = person, .line = line, .history = history, .pardoned_at = pardoned_at},
        screen_->wording(batch_, 0));
  };

  const bool exempt =
      is_exempt(*screen_, speaker.user, irc::has(speaker.user.modes, 'o'), speaker.exemption);
  if (exempt || speaker.remote) {
    remember(line, mirror_->count(now.instant));
    if (!exempt) assess(Verdict::keep, {});  // A raid can come through several servers.
    return std::nullopt;
  }

  const auto [standing, history] = find(line, person, now.instant);
  if (const Seconds left = mute_left(standing, now.date); left > Seconds(0)) {
    return fmt::format("You are muted for another {}.", text::format_duration(left));
  }
  const Reason reason = assess(history, standing.pardoned_at);
  if (moderation::verdict_of(reason) == Verdict::keep) return std::nullopt;
  return punish(person, standing, reason, now.date);
}

/// Also has the line remembered, unless its author is muted.
Finding Room::find(const Line& line, const std::string& person, irc::Instant now) {
  const bool busy = mirror_->count(now);
  if (const auto finding = busy ? mirror_->look_up(line, person, now) : std::nullopt) {
    if (!finding->standing.is_muted(line.time)) remember(line, busy);
    return *finding;
  }
  try {
    const Finding finding = clerk_.consult(terms_, line, person, busy);
    mirror_->note(person, finding.standing);
    if (!finding.standing.is_muted(line.time)) mirror_->note(line);
    return finding;
  } catch (const store::StoreError&) {
    mirror_->note(line);
    throw;
  }
}

void Room::remember(const Line& line, bool busy) {
  mirror_->note(line);
  clerk_.post({terms_, line, Remember{}, busy});
}

std::string Room::punish(const std::string& person, moderation::Standing standing, Reason reason,
                         irc::Date date) {
  // The store repeats this on its latest standing, so servers that share it count a strike once.
  const moderation::Sanction sanction = strike_live(terms_->policy, standing, date);
  mirror_->note(person, standing);
  clerk_.post({terms_, {}, Strike{person, date}});
  if (sanction.kind == moderation::Sanction::Kind::warning) {
    return fmt::format("{} This is a warning: repeats earn a mute.", sentence_for(reason));
  }
  return fmt::format("{} You are muted for {}.", sentence_for(reason),
                     text::format_duration(sanction.duration));
}

}  // namespace unsaid::plugin
