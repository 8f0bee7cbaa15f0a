#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "irc/roster.h"
#include "moderation/policy.h"

namespace unsaid::guard {

/// A line that was blocked. These are kept in memory only.
struct Offence {
  irc::User author;
  std::string text;
  Time time;
};

/// What a mute's target is chosen from.
struct Scene {
  const irc::Features& features;
  const irc::Channel& channel;
  const moderation::Policy& policy;
  const std::deque<Offence>& offences;
  Time now;
  std::string_view common_ident;  ///< The ident that the server gives everybody, if it does.

  /// Whether a member must not be muted whatever they have done.
  std::function<bool(const irc::User&)> is_protected;
};

/// The widest fair target for an offender: their account, else their host if the policy allows that
/// and enough idents there have offended within the hour, else user@host unless everybody has that
/// ident, else nick!user@host. It never takes in a member who is protected or has not offended, or
/// whose host is not known yet. Returns nothing if even the last would.
std::optional<std::string> aim(const irc::User& offender, const Scene& scene);

}  // namespace unsaid::guard
