#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "config/settings.h"
#include "council/assembly.h"
#include "guard/reply.h"
#include "irc/client.h"
#include "r9k/fingerprinter.h"
#include "store/store.h"

namespace unsaid::guard {

/// What a Guard wants done in the world.
struct Output {
  std::string bytes;                    ///< For the server.
  std::vector<std::string> log;         ///< For the operator.
  Rows verdicts;                        ///< For those who watch.
  std::optional<irc::Trouble> hang_up;  ///< Why the connection must be closed.
  council::Mail mail;                   ///< For the other members of a council.
};

/// What the parts of a Guard share.
struct Context {
  store::Store& store;
  config::Settings settings;
  r9k::Fingerprinter fingerprinter{store.secret()};

  /// A dry run keeps its strikes here, so that they cost nobody anything later.
  std::unique_ptr<store::Store> rehearsal =
      settings.bot.dry_run ? store::open_store("memory", settings.rules) : nullptr;

  std::unique_ptr<irc::Client> client;   ///< While connected.
  council::Assembly* council = nullptr;  ///< If the bot sits on one.
  irc::Now now;
  bool watched = false;
  Output output;
  std::set<std::string> reported_exemptions;  ///< So that each warning comes once for all channels.

  bool dry_run() const { return rehearsal != nullptr; }
  store::Store& standings() const { return dry_run() ? *rehearsal : store; }
  Time time() const { return std::chrono::floor<Seconds>(now.date); }

  /// Where a mute counts from, so that it is never shorter than it is said to be.
  Time next_second() const { return std::chrono::ceil<Seconds>(now.date); }

  irc::Instant instant_of(Time time) const { return now.instant + (time - now.date); }

  /// False once the server is known to show no accounts. It has said all by the first join.
  bool may_see_accounts() const {
    return !client || client->roster().channels().empty() || client->sees_accounts();
  }

  irc::CaseMapping case_mapping() const {
    return client ? client->features().case_mapping : irc::CaseMapping::rfc1459;
  }
};

}  // namespace unsaid::guard
