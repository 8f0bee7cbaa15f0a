#include "guard/colleagues.h"

namespace unsaid::guard {

std::optional<council::Id> colleague_called(const Context& context, std::string_view nick) {
  if (context.council == nullptr || nick.empty()) return std::nullopt;
  for (const council::Id member : context.council->charter().members()) {
    const std::string& proven = context.council->identities().nick(member);
    if (irc::same_name(proven, nick, context.case_mapping())) return member;
  }
  return std::nullopt;
}

Seconds wait_for_turn(const Context& context, const irc::Channel& channel,
                      std::span<const council::Id> order) {
  const irc::Client& client = *context.client;
  // The others pass over a member whom they do not know, so it lets them go first.
  Seconds wait = context.council->is_unrecognised() ? turn_length : Seconds(0);
  for (const council::Id member : order) {
    if (member == context.council->charter().self) break;
    const irc::User* const user =
        client.roster().member(channel, context.council->identities().nick(member));
    if (user != nullptr && client.features().is_operator(user->modes)) wait += turn_length;
  }
  return wait;
}

}  // namespace unsaid::guard
