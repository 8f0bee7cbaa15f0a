#pragma once

#include <chrono>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "plugin/clerk.h"
#include "store/expiring_history.h"

namespace unsaid::plugin {

/// Answers in place of the store while a channel is so busy that asking for each line would slow
/// the server. It is a snapshot, plus all that the server has heard since it asked for that. So it
/// lacks only what other processes have written, and for no longer than `lifetime`.
class Mirror {
 public:
  /// A channel is busy once it is `burst` lines ahead of one line in each `pace`.
  static constexpr std::chrono::milliseconds pace{1};
  static constexpr int burst = 100;

  static constexpr Seconds lifetime{30};

  /// `clerk` must outlive it.
  Mirror(Clerk& clerk, std::shared_ptr<const Terms> terms)
      : clerk_(clerk), terms_(std::move(terms)) {}

  /// Counts a line, and says whether the channel is busy.
  bool count(irc::Instant now);

  /// For a busy channel. Nothing until a snapshot has been read, or if none can be. It notes
  /// nothing.
  std::optional<Finding> look_up(const Line& line, const std::string& person, irc::Instant now);

  // Every change that goes to the store must come here too.
  void note(const Line& line);
  void note(const std::string& person, const moderation::Standing& standing);

  /// Frees what is too old.
  void expire(irc::Instant now);

 private:
  struct Image {
    irc::Instant asked;
    std::future<std::unique_ptr<store::Snapshot>> coming;
    std::unique_ptr<store::Snapshot> snapshot;
    std::shared_ptr<store::TimedLines> lines;
    std::unique_ptr<store::ChannelHistory> history;
    std::map<std::string, moderation::Standing> standings;
  };

  void renew(irc::Instant now);

  Clerk& clerk_;
  std::shared_ptr<const Terms> terms_;
  irc::Instant caught_up_;  // When the lines so far would have been said, at the pace.
  irc::Instant next_renewal_;
  std::unique_ptr<Image> current_;
  std::unique_ptr<Image> next_;
};

}  // namespace unsaid::plugin
