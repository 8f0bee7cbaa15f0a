#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "council/charter.h"
#include "council/digest.h"
#include "moderation/policy.h"
#include "unsaid/r9k.h"

namespace unsaid::council {

/// What all members must judge by.
struct Terms {
  Rules rules = Rules::chat;
  std::map<std::string, moderation::Policy, std::less<>> policies;  ///< By config::channel_key.
};

/// The charter and the terms, hashed in parts so that a difference can be named.
struct Seal {
  static Seal of(const Charter& charter, const Terms& terms);

  /// What differs, such as "a different policy", if anything does.
  std::optional<std::string_view> difference_from(const Seal& other) const;

  Digest charter{};
  Digest rules{};
  Digest channels{};
  Digest policies{};

  static auto fields(auto& self) {
    return std::tie(self.charter, self.rules, self.channels, self.policies);
  }
};

}  // namespace unsaid::council
