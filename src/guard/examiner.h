#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "guard/context.h"
#include "moderation/members.h"
#include "moderation/person.h"
#include "moderation/screen.h"

namespace unsaid::guard {

using moderation::person_of;

/// A line as it was when it was said, ready to be looked up.
struct Reading {
  Line line;
  moderation::Wording wording;
};

/// Judges the lines of one channel, by its settings and what operators have laid over them.
class Examiner {
 public:
  /// `key` is the channel's name in the store. `context` must outlive it.
  Examiner(Context& context, std::string key);

  /// Takes up changed overrides.
  void read_overrides();

  /// Takes up changed settings. It does not touch the store.
  void configure();

  const moderation::Policy& policy() const { return screen_->policy(); }
  bool paused() const { return paused_; }
  const std::vector<std::string>& exempted() const { return exempted_; }  ///< From the console.
  moderation::Members& members() { return members_; }
  store::ChannelHistory& history() { return *history_; }

  /// Normalises a line. It does not touch the store.
  Reading read(std::string_view text);

  /// The normalised form of the line that was read last.
  std::string_view normalised() const { return batch_.normalised(0); }

  /// Decides on a line, given what the history said of it and when its author was last pardoned.
  moderation::Reason assess(const irc::User& author, const Reading& reading, Verdict history,
                            moderation::LiveTime pardoned_at);

  /// What `assess` would say to a newcomer. It records nothing.
  moderation::Reason rehearse(const Reading& reading);

  bool is_exempt(const irc::User& user) const;

  /// Logs each entry of `exempt` that can match nobody, as far as is known of the server.
  void check_exempt_entries();

  /// Logs it if `exempt` has the member's nickname, and yet does not match them.
  void check_exempt_nickname(const irc::User& member);

 private:
  Context& context_;
  std::string key_;
  moderation::Members members_;
  r9k::Batch batch_;
  std::unique_ptr<moderation::Screen> screen_;
  std::unique_ptr<store::ChannelHistory> history_;
  std::vector<std::string> allowed_;
  std::vector<std::string> exempted_;
  bool paused_ = false;
};

}  // namespace unsaid::guard
