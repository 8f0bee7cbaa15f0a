// Who somebody on IRC is to the policy, for the bot and the server module alike.
#pragma once

#include <cstdint>
#include <string>

#include "moderation/screen.h"

namespace unsaid::irc {
struct User;
}

namespace unsaid::moderation {

/// How a person is known: "$a:account", or else "user@host".
std::string person_of(const irc::User& user);

/// What the server's own settings say about exempting somebody. That comes before their modes.
enum class Exemption : std::uint8_t { unstated, granted, refused };

/// Whether somebody may repeat. The caller says if they are an op, as servers rank modes variously.
bool is_exempt(const Screen& screen, const irc::User& user, bool is_op,
               Exemption exemption = Exemption::unstated);

}  // namespace unsaid::moderation
