// The key that makes a store: its format, its rules and its secret.
#pragma once

#include <cstdint>
#include <optional>

#include "r9k/rules.h"
#include "store/redis/client.h"
#include "unsaid/r9k.h"

namespace unsaid::store::redis {

inline constexpr int format_version = 2;

struct Header {
  Rules rules;
  Secret secret;
  std::uint64_t format = format_version;
  std::uint64_t rules_version = r9k::rules_version;
  bool upgrading = false;  ///< Some channels may still have an earlier stamp.

  bool is_outdated() const { return format < format_version || rules_version < r9k::rules_version; }

  /// Tells one secret from another, and gives nothing away. It is the whole stamp of format 1.
  std::string secret_tag() const;

  /// What this build marks a channel with: the tag, the format and the rules version.
  std::string stamp() const;
};

/// Returns the stored header. If there is none, it first stores `offer`, in the same step. Throws
/// text::InputError if the store is too new, of other rules than the offer, or not there at all.
Header agree_on_header(Client& client, const std::optional<Header>& offer);

/// Throws StoreError, which says that the store is damaged and how.
[[noreturn]] void report_damage(const Client& client, std::string_view what);

/// The same, for a channel's key that lacks the header's stamp.
[[noreturn]] void report_foreign(const Client& client, std::string_view key);

}  // namespace unsaid::store::redis
