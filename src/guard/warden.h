#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "guard/context.h"
#include "guard/mute_book.h"

namespace unsaid::guard {

/// Carries one channel's mutes to the server, and copes with what gets in the way: no ops, a full
/// list, a server that does not answer, and a raid.
class Warden {
 public:
  /// It is a raid when this many offenders wait for their mute or their notice.
  static constexpr std::size_t raid_backlog = 10;

  /// `context` and `book` must outlive it.
  Warden(Context& context, MuteBook& book, std::string name)
      : context_(context), book_(book), name_(std::move(name)) {}

  /// The channel, while the bot is in it.
  const irc::Channel* channel() const;

  /// Null unless both they and the bot are in the channel.
  const irc::User* member(std::string_view nick) const;
  bool has_ops() const;

  /// Whether it has ops and knows the members and the mutes.
  bool can_act() const;

  /// Sends one line of the mode changes that are due, and says whether there were any.
  bool send_modes();

  /// Tells somebody something, unless a raid leaves no time for it.
  void notify(std::string_view nick, std::string_view text) const;

  void list_is_full();
  void list_has_room() { full_until_ = {}; }

  /// Call it after sending. Returns true when a raid begins.
  bool review();
  irc::Instant next_deadline() const;

  bool in_raid() const { return context_.now.instant < raid_until_; }
  bool is_full() const { return context_.now.instant < full_until_; }

  /// Writes to the log, under the channel's name.
  void tell_operator(std::string_view text);

 private:
  void alert_ops(std::string_view text);

  Context& context_;
  MuteBook& book_;
  std::string name_;
  bool told_of_no_ops_ = false;
  irc::Instant full_until_;
  irc::Instant quiet_about_list_until_;
  irc::Instant raid_until_;
};

}  // namespace unsaid::guard
