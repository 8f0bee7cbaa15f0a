// The key that makes a store: its format, its rules and its secret.
#pragma once

#include <optional>

#include "store/redis/client.h"
#include "unsaid/r9k.h"

namespace unsaid::store::redis {

inline constexpr int format_version = 1;

struct Header {
  Rules rules;
  Secret secret;

  /// Tells one secret from another, and gives nothing away.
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
