#include "plugin/gate.h"

#include <utility>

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
  if (same_store) {
    clerk_->set_wait(setup_.wait);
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

void Gate::tick(irc::Instant now) {
  if (const std::optional<std::string> trouble = clerk().trouble()) alarm_.raise(*trouble, 0, now);
  alarm_.tick(now);
  for (auto& [key, each] : rooms_) each.tick(now);
}

Clerk& Gate::clerk() {
  if (!clerk_) clerk_ = std::make_unique<Clerk>(setup_.store, setup_.settings.rules, setup_.wait);
  return *clerk_;
}

}  // namespace unsaid::plugin
