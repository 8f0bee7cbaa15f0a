#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "config/settings.h"
#include "irc/user.h"
#include "moderation/members.h"
#include "moderation/person.h"
#include "moderation/screen.h"
#include "plugin/mirror.h"

namespace unsaid::plugin {

struct Speaker {
  irc::User user;  ///< Its `modes` have 'o' for a half-op and above, and 'v' for a voice.
  moderation::Exemption exemption = moderation::Exemption::unstated;
  bool remote = false;  ///< Their own server has judged the line, so it is only remembered.
};

/// One channel that has the mode set.
class Room {
 public:
  /// `clerk` must outlive it.
  Room(Clerk& clerk, std::string key, const config::Settings& settings);

  /// Takes up changed settings. The rules must be the same.
  void configure(const config::Settings& settings);

  moderation::Members& members() { return members_; }

  /// Returns why a line must reach nobody, in words for its author, or nothing if it may pass.
  /// Throws store::StoreError if it cannot tell.
  std::optional<std::string> judge(const Speaker& speaker, std::string_view text, irc::Now now);

  void tick(irc::Instant now) { mirror_->expire(now); }

 private:
  Finding find(const Line& line, const std::string& person, irc::Instant now);
  void remember(const Line& line, bool busy);
  std::string punish(const std::string& person, moderation::Standing standing,
                     moderation::Reason reason, irc::Date date);

  Clerk& clerk_;
  std::string key_;
  moderation::Members members_;
  r9k::Batch batch_;
  std::shared_ptr<const Terms> terms_;
  std::unique_ptr<moderation::Screen> screen_;
  std::unique_ptr<Mirror> mirror_;
};

}  // namespace unsaid::plugin
