#include "guard/examiner.h"

#include <algorithm>
#include <iterator>

namespace unsaid::guard {

Examiner::Examiner(Context& context, std::string key)
    : context_(context),
      key_(std::move(key)),
      members_(context.settings.rules),
      batch_(context.settings.rules) {
  read_overrides();
}

void Examiner::read_overrides() {
  using store::Override;
  store::Ledger& ledger = context_.store.ledger();
  allowed_ = ledger.overrides(key_, Override::allow);
  exempted_ = ledger.overrides(key_, Override::exempt);
  paused_ = !ledger.overrides(key_, Override::pause).empty();
  configure();
}

void Examiner::configure() {
  moderation::Policy policy = context_.settings.policy_for(key_);
  std::ranges::copy(allowed_, std::back_inserter(policy.allowed_phrases));
  std::ranges::copy(exempted_, std::back_inserter(policy.exempt));
  // A change to something else must not start the flood counts afresh.
  if (screen_ && screen_->policy() == policy) return;
  members_.set_common_words(policy.common_words);
  history_ = context_.store.history(key_, policy.remember);
  screen_ = std::make_unique<moderation::Screen>(context_.settings.rules, std::move(policy));
}

Reading Examiner::read(std::string_view text) {
  batch_.start().add(text);
  Line line = batch_.run(members_.nicknames(context_.now.instant), context_.fingerprinter).front();
  line.time = context_.time();
  return {line, screen_->wording(batch_, 0)};
}

moderation::Reason Examiner::assess(const irc::User& author, const Reading& reading,
                                    Verdict history) {
  if (!screen_->must_assess(history)) return moderation::Reason::unsaid;
  return screen_->assess({person_of(author), is_exempt(author), reading.line, history},
                         reading.wording);
}

moderation::Reason Examiner::rehearse(const Reading& reading) {
  moderation::Screen fresh(context_.settings.rules, policy());
  return fresh.assess({"", false, reading.line, history_->peek(reading.line)}, reading.wording);
}

bool Examiner::is_exempt(const irc::User& user) const {
  const bool op = context_.client && context_.client->features().is_operator(user.modes);
  return moderation::is_exempt(*screen_, user, op);
}

}  // namespace unsaid::guard
