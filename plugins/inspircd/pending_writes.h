#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "plugin/held_lines.h"

namespace unsaid::plugin {

/// The lines and strikes that have not reached a file yet. Reading a file needs no lock, so with
/// these a line can be judged while another process, such as `learn`, is writing.
class PendingWrites {
 public:
  /// The most people with unwritten strikes.
  static constexpr std::size_t people_limit = 100'000;

  /// Takes the line or the strike of an errand. Returns false if there is no room.
  bool hold(const Errand& errand);

  bool is_repeat(const Terms& channel, const Line& line) const;

  /// Adds a person's unwritten strikes to the standing that the file has.
  void add_strikes(const Terms& channel, const std::string& person,
                   moderation::Standing& standing) const;

  bool empty() const { return quiet_.empty() && busy_.empty() && strikes_.empty(); }

  /// Whether some of what was released is not written yet.
  bool is_writing() const {
    return quiet_.is_writing() || busy_.is_writing() || strikes_due_ == irc::Instant{};
  }

  /// Stops gathering what is held now.
  void release();

  /// When `write_some` next has work.
  irc::Instant due() const;

  /// Writes some of what is due. If the file is locked, that is due again later. After any failure,
  /// what was not written is still held.
  void write_some(store::Store& store);

  /// When the file's lock began to refuse the writes, or `never`.
  irc::Instant locked_since() const { return locked_since_; }

 private:
  struct Strikes {
    std::shared_ptr<const Terms> channel;
    std::vector<irc::Date> dates;

    void add_to(moderation::Standing& standing) const;
  };

  /// Only one commit of quiet channels or strikes is made in this time, since each is synced.
  static constexpr std::chrono::milliseconds interval{50};

  void write_strikes(store::Store& store);

  HeldLines quiet_{interval};
  HeldLines busy_{Seconds(2)};
  std::map<std::pair<std::string, std::string>, Strikes> strikes_;  // By channel and person.
  irc::Instant strikes_due_ = irc::never;
  irc::Instant retry_at_;
  irc::Instant locked_since_ = irc::never;
};

}  // namespace unsaid::plugin
