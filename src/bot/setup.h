#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "bot/council_file.h"
#include "config/settings.h"
#include "guard/guard.h"
#include "http/access.h"
#include "irc/url.h"
#include "net/tls.h"

namespace unsaid::bot {

inline constexpr std::size_t channel_limit = 200;

/// All that a bot needs to start, checked.
struct Setup {
  irc::Url url;
  std::optional<net::Tls> tls;
  guard::Setup guard;
  std::optional<Membership> membership;
  std::optional<http::Access> metrics;
};

/// Calls `read_settings`, and reads the secrets from their files or the environment. The guard
/// calls it again to reload. Throws text::InputError, which never repeats a secret.
Setup prepare(const std::function<config::Settings()>& read_settings);

}  // namespace unsaid::bot
