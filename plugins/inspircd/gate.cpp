#include "plugin/gate.h"

#include <set>
#include <utility>

#include "moderation/exempt_list.h"
#include "text/input_error.h"

namespace unsaid::plugin {

void Gate::configure(Setup setup) {
  const bool same_store =
      setup.store == setup_.store && setup.settings.rules == setup_.settings.rules;
  if (!same_store && setup.store == setup_.store && setup.store != "memory" && clerk_ &&
      !clerk_->trouble()) {
    throw text::InputError(
        "a store is made for one set of rules, so other rules need another store");
  }
  setup_ = std::move(setup);
  if (!clerk_) return;
  if (same_store && !clerk_->is_gone()) {
    clerk_->set_wait(setup_.wait);
    post_settings();
    for (auto& [key, each] : rooms_) each.configure(setup_.settings);
  } else {
    rooms_.clear();
    clerk_.reset();
    clerk();
  }
}

Room* Gate::room(std::string_view channel) {
  const auto found = rooms_.find(config::channel_key(channel));
  return found == rooms_.end() ? nullptr : &found->second;
}

Room& Gate::open(std::string_view channel) {
  const std::string key = config::channel_key(channel);
  return rooms_.try_emplace(key, clerk(), key, setup_.settings).first->second;
}

void Gate::close(std::string_view channel) {
  rooms_.erase(config::channel_key(channel));
}

std::optional<std::string> Gate::judge(Room& room, const Speaker& speaker, std::string_view text,
                                       irc::Now now) {
  try {
    return room.judge(speaker, text, now);
  } catch (const std::exception& error) {
    alarm_.raise(error.what(), speaker.remote ? 0 : 1, now.instant);
    return std::nullopt;
  }
}

void Gate::tick(irc::Now now) {
  if (const std::optional<std::string> trouble = clerk().trouble())
    alarm_.raise(*trouble, 0, now.instant);
  alarm_.tick(now.instant);
  if (const bool locked = clerk_->is_locked(); locked != std::exchange(told_of_lock_, locked)) {
    alarm_.tell(
        locked ? "another process keeps the store locked. Lines are judged, and wait to be written"
               : "the store is no longer locked");
  }
  for (auto& [key, each] : rooms_) each.tick(now.instant);
  clerk_->tidy(std::chrono::floor<Seconds>(now.date));
}

void Gate::check_exempt(bool server_has_accounts) {
  std::set<std::string> entries;
  const auto collect = [&](std::string_view channel) {
    const moderation::Policy policy = setup_.settings.policy_for(channel);
    entries.insert(policy.exempt.begin(), policy.exempt.end());
  };
  collect("");
  for (const auto& [channel, own] : setup_.settings.channels) collect(channel);
  for (const std::string& entry : entries) {
    if (const auto reason = moderation::why_exempts_nobody(entry, server_has_accounts))
      alarm_.tell(*reason);
  }
}

void Gate::post_settings() {
  clerk_->post({.kind = Configure{std::make_shared<const config::Settings>(setup_.settings)}});
}

Clerk& Gate::clerk() {
  if (!clerk_) {
    clerk_ = std::make_unique<Clerk>(setup_.store, setup_.settings.rules, setup_.wait);
    post_settings();
  }
  return *clerk_;
}

}  // namespace unsaid::plugin
