#include "plugin/gate.h"

#include <utility>

#include <fmt/core.h>

#include "store/redis/address.h"
#include "text/input_error.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::plugin {
namespace {

std::chrono::milliseconds read_wait(std::string_view value) {
  std::string_view digits = value;
  if (digits.ends_with("ms")) digits.remove_suffix(2);
  const std::uint64_t number = text::parse_unsigned(digits).value_or(0);
  if (digits == value || number == 0 || std::cmp_greater(number, Setup::longest_wait.count())) {
    throw text::InputError(fmt::format("wait must be from 1ms to {}ms, such as 100ms, but is {}",
                                       Setup::longest_wait.count(), text::quote(value)));
  }
  return std::chrono::milliseconds(number);
}

}  // namespace

Setup Setup::read(const std::string& store, const std::string& config, const std::string& wait) {
  Setup setup;
  if (!config.empty()) setup.settings = config::read_settings(config);
  if (!wait.empty()) setup.wait = read_wait(wait);
  setup.store = store.empty() ? setup.settings.store.value_or("") : store;
  if (setup.store.empty()) {
    throw text::InputError(R"(there is no store: add <unsaid store="FILE">)");
  }
  if (store::redis::is_url(setup.store)) store::redis::parse_address(setup.store);  // To check it.
  return setup;
}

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
