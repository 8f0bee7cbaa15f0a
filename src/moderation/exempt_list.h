#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "r9k/name_set.h"

namespace unsaid::irc {
struct User;
}

namespace unsaid::moderation {

/// The entries of the setting `exempt`. Comparisons ignore ASCII case and nothing else, so a name
/// that only looks like an entry does not match it.
class ExemptList {
 public:
  explicit ExemptList(std::span<const std::string> entries);

  /// Whether it lists the author of a logged line or of an HTTP request.
  bool has_name(std::string_view name) const;

  /// Whether it lists a user on live IRC, by account or by mask. A nickname alone never matches,
  /// because anybody can take it.
  bool has_user(const irc::User& user) const;

 private:
  r9k::NameSet names_;
  r9k::NameSet accounts_;
  r9k::NameSet addresses_;          // Each is a user@host with no wildcard.
  std::vector<std::string> masks_;  // Each is a nick!user@host.
};

/// Why an entry can match nobody on live IRC, with what to write instead, as a sentence for the
/// operator. Nothing if it can match.
std::optional<std::string> why_exempts_nobody(std::string_view entry, bool server_has_accounts);

}  // namespace unsaid::moderation
