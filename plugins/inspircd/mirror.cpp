#include "plugin/mirror.h"

#include <algorithm>
#include <array>

namespace unsaid::plugin {

bool Mirror::count(irc::Instant now) {
  caught_up_ = std::clamp(caught_up_ + pace, now, now + 2 * burst * pace);
  return caught_up_ >= now + burst * pace;
}

std::optional<Finding> Mirror::look_up(const Line& line, const std::string& person,
                                       irc::Instant now) {
  expire(now);
  renew(now);
  if (!current_) return std::nullopt;

  const store::Snapshot& snapshot = *current_->snapshot;
  const std::optional<Seconds> remember = terms_->policy.remember;
  const auto is_known = [&](Fingerprint form) {
    const std::optional<Time> said = snapshot.last_said(form);
    return said && (!remember || *said > line.time - *remember);
  };
  const bool known = current_->history->peek(line) == Verdict::block || is_known(line.as_said) ||
                     (line.without_nicknames != line.as_said && is_known(line.without_nicknames));
  const auto changed = current_->standings.find(person);
  return Finding{changed == current_->standings.end() ? snapshot.standing(person) : changed->second,
                 known ? Verdict::block : Verdict::keep};
}

void Mirror::note(const Line& line) {
  const std::array<store::Sighting, 2> both{
      {{line.as_said, line.time}, {line.without_nicknames, line.time}}};
  const auto forms = std::span(both).first(line.as_said == line.without_nicknames ? 1 : 2);
  for (const Image* const image : {current_.get(), next_.get()}) {
    if (image != nullptr) image->history->add(forms);
  }
}

void Mirror::note(const std::string& person, const moderation::Standing& standing) {
  for (Image* const image : {current_.get(), next_.get()}) {
    if (image != nullptr) image->standings[person] = standing;
  }
}

void Mirror::expire(irc::Instant now) {
  if (current_ && now - current_->asked >= lifetime) current_.reset();
  if (next_ && now - next_->asked >= lifetime) next_.reset();
}

void Mirror::renew(irc::Instant now) {
  if (next_ && next_->coming.wait_for(Seconds(0)) == std::future_status::ready) {
    std::unique_ptr<Image> image = std::move(next_);
    image->snapshot = image->coming.get();
    if (image->snapshot) current_ = std::move(image);
  }
  if (next_ || now < next_renewal_) return;

  // The next one is read while this one still serves.
  next_renewal_ = now + lifetime - Seconds(5);
  Copy copy;
  auto image = std::make_unique<Image>(Image{now, copy.snapshot.get_future()});
  image->history = store::make_expiring_history(
      image->lines, terms_->policy.remember.value_or(text::longest_duration));
  clerk_.post({terms_, {}, std::move(copy)});
  next_ = std::move(image);
}

}  // namespace unsaid::plugin
