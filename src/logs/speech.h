// What the formats of IRC clients have in common.
#pragma once

#include <optional>
#include <string_view>

#include "logs/entry.h"
#include "logs/parser.h"

namespace unsaid::logs {

/// `nick` without the mark of an op or a voice, or the space that stands in for one.
std::string_view without_rank(std::string_view nick);

/// A nickname without its rank, and without the space that older Ubuntu logs put after every "]".
/// Empty if it has other spaces.
std::string_view mend_nick(std::string_view nick, Storage& storage);

/// Reads "nick text".
Entry parse_action(std::string_view rest);

/// Reads what follows the stamp in "<nick> text", "* nick text", "-nick- text", "-nick:#chan- text"
/// or "(nick/#chan) text".
Entry parse_speech(std::string_view rest, Storage& storage);

/// Reads "nick (user@host) has joined ...", or the same for a part or a quit. The mask may also be
/// in square or angle brackets.
std::optional<Entry> parse_masked_movement(std::string_view event);

/// Reads "nick is now known as other" or "nick was kicked ...". Anything else is of no concern.
/// Only the words straight after the nickname count, for a user writes topics and reasons.
Entry parse_rename_or_kick(std::string_view event);

}  // namespace unsaid::logs
