#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "plugin/alarm.h"
#include "plugin/room.h"
#include "plugin/setup.h"

namespace unsaid::plugin {

/// The whole module, but for the server's own types. It is for the server's thread, and no call
/// waits on the store for longer than the setup allows.
class Gate {
 public:
  /// The store is opened at the first call that needs it. By then a server that was started as root
  /// has given that up, so the files get the right owner.
  explicit Gate(Setup setup) : setup_(std::move(setup)) {}

  /// Another store, a file that is gone, or other rules close all the rooms. Throws
  /// text::InputError, and changes nothing, for other rules on a store that is in use.
  void configure(Setup setup);

  /// Null unless it is open.
  Room* room(std::string_view channel);
  Room& open(std::string_view channel);
  void close(std::string_view channel);

  /// Room::judge, except that on trouble the line passes and the alarm is raised.
  std::optional<std::string> judge(Room& room, const Speaker& speaker, std::string_view text,
                                   irc::Now now);

  /// Call it every second.
  void tick(irc::Now now);

  /// Tells the opers of each entry of `exempt` that can match nobody.
  void check_exempt(bool server_has_accounts);

  Alarm& alarm() { return alarm_; }

  /// See Clerk::drain.
  bool drain(std::chrono::milliseconds limit) { return clerk().drain(limit); }

 private:
  Clerk& clerk();
  void post_settings();

  Setup setup_;
  Alarm alarm_;
  bool told_of_lock_ = false;
  std::unique_ptr<Clerk> clerk_;
  std::map<std::string, Room> rooms_;  // By config::channel_key.
};

}  // namespace unsaid::plugin
