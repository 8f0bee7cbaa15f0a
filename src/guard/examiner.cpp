#include "guard/examiner.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "text/printable.h"
#include "text/spelling.h"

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
  check_exempt_entries();
}

void Examiner::check_exempt_entries() {
  const bool has_accounts = context_.may_see_accounts();
  for (const std::string& entry : policy().exempt) {
    std::optional<std::string> warning = moderation::why_exempts_nobody(entry, has_accounts);
    if (warning && context_.reported_exemptions.insert(text::lower_ascii(entry)).second) {
      context_.output.log.push_back(std::move(*warning));
    }
  }
}

void Examiner::check_exempt_nickname(const irc::User& member) {
  const moderation::ExemptList& list = screen_->exempt_list();
  if (!list.has_name(member.nick) || list.has_user(member)) return;
  if (!context_.reported_exemptions.insert(text::lower_ascii(member.nick)).second) return;
  context_.output.log.push_back(fmt::format(
      "the exempt entry {} means an account, and the holder of that nickname is not "
      "logged in to it; to exempt them, write the mask {}",
      text::quote(member.nick),
      fmt::format("*!{}@{}", irc::literal_mask(member.user), irc::literal_mask(member.host))));
}

Reading Examiner::read(std::string_view text) {
  batch_.start().add(text);
  Line line = batch_.run(members_.nicknames(context_.now.instant), context_.fingerprinter).front();
  line.time = context_.time();
  return {line, screen_->wording(batch_, 0)};
}

moderation::Reason Examiner::assess(const irc::User& author, const Reading& reading,
                                    Verdict history, moderation::LiveTime pardoned_at) {
  if (!screen_->must_assess(history)) return moderation::Reason::unsaid;
  return screen_->assess({.author = person_of(author),
                          .exempt = is_exempt(author),
                          .line = reading.line,
                          .history = history,
                          .pardoned_at = pardoned_at},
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
