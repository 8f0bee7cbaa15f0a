#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "moderation/standing.h"
#include "text/names.h"
#include "text/time.h"

namespace unsaid::store {

/// What an operator can lay over a channel's settings: phrases, people, or a pause.
enum class Override : std::uint8_t { allow, exempt, pause };
inline constexpr text::Names<Override, 3> override_names{{"allow", "exempt", "pause"}};

/// Something that the bot or an operator did. It quotes no chat.
struct Action {
  Time time;
  std::string channel;  ///< Empty if it concerns all.
  std::string actor;
  std::string what;

  bool operator==(const Action&) const = default;
};

/// One person's standing as a council has agreed it.
struct Dossier {
  std::string person;
  moderation::Standing standing;
  std::chrono::sys_time<std::chrono::milliseconds> as_of;  ///< By the IRC server's clock.

  bool operator==(const Dossier&) const = default;
};

class Ledger {
 public:
  /// Older actions are dropped.
  static constexpr std::size_t action_limit = 10'000;

  virtual ~Ledger() = default;

  /// In order of their bytes.
  virtual std::vector<std::string> overrides(std::string_view channel, Override kind) = 0;

  /// Adds or removes a value, and says whether that changed anything.
  virtual bool set_override(std::string_view channel, Override kind, std::string_view value,
                            bool present) = 0;

  virtual void append(const Action& action) = 0;

  /// The latest `most` of one channel, or of all if `channel` is empty, oldest first.
  virtual std::vector<Action> actions(std::string_view channel, std::size_t most) = 0;

  /// In no particular order.
  virtual std::vector<Dossier> dossiers(std::string_view channel) = 0;

  /// Replaces any that the person has in that channel.
  virtual void put_dossier(std::string_view channel, const Dossier& dossier) = 0;
};

class Database;

/// `database` must outlive it.
std::unique_ptr<Ledger> open_sqlite_ledger(Database& database);
std::unique_ptr<Ledger> make_memory_ledger();

}  // namespace unsaid::store
