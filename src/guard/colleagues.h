// The other members of a council, as IRC shows them.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "guard/context.h"

namespace unsaid::guard {

/// How long a member has to set or lift a mute before the next takes over.
inline constexpr Seconds turn_length{2};

/// The other member who has proven that nickname. Nothing if there is no council.
std::optional<council::Id> colleague_called(const Context& context, std::string_view nick);

/// How long the members before us in `order` may take. Those without ops are passed over.
Seconds wait_for_turn(const Context& context, const irc::Channel& channel,
                      std::span<const council::Id> order);

}  // namespace unsaid::guard
