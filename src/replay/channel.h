#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "config/settings.h"
#include "logs/roster.h"
#include "moderation/screen.h"
#include "r9k/nicknames.h"
#include "store/store.h"

namespace unsaid::replay {

/// The channel of lines that name none, when the user names none either.
inline constexpr std::string_view default_channel = "default";

/// The state of one channel of a log. Different stages work on its parts at the same time.
struct Channel {
  Channel(std::string key, const config::Settings& settings);

  const std::string name;
  moderation::Screen screen;

  // For the stage that finds nicknames.
  r9k::Nicknames nicknames;
  std::optional<logs::Roster> roster;  ///< None if the nicknames were given.

  // For the stage that judges.
  std::unique_ptr<store::ChannelHistory> history;  ///< Opened at the first message.
  Time latest = Time::min();
  std::size_t unswept = 0;  ///< Messages since the history was last swept.
};

/// Whether the policy exempts an author, whose name a log may have in Windows-1252.
bool is_exempt_author(const moderation::Screen& screen, std::string_view author);

/// The channels that a log has named so far.
class Channels {
 public:
  static constexpr std::size_t most_channels = 50'000;

  /// Reads the nicknames that the settings name, if any. `settings` must outlive it.
  explicit Channels(const config::Settings& settings);

  /// The channel of a line that gives this name, or none. The settings' channel wins over it.
  /// Throws text::InputError, for that file and line, past a limit.
  Channel& find(std::string_view name, std::string_view file, std::uint64_t line);

  std::map<std::string, Channel, std::less<>>& all() { return channels_; }

 private:
  const config::Settings& settings_;
  std::optional<r9k::Nicknames> given_;
  std::map<std::string, Channel, std::less<>> channels_;
  std::string last_name_;
  Channel* last_ = nullptr;
};

}  // namespace unsaid::replay
