#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "config/settings.h"
#include "io/progress.h"
#include "logs/clock.h"
#include "replay/edits.h"
#include "replay/piece.h"
#include "store/store.h"

namespace unsaid::replay {

struct Totals {
  std::uint64_t bytes = 0;
  std::uint64_t lines = 0;
  std::uint64_t messages = 0;
  std::uint64_t blocked = 0;
  std::uint64_t unknown = 0;  ///< Lines that were not understood.
  std::set<logs::Format> formats;
};

/// Runs logs through the rules, a history and the policy, as a moderator would have seen them.
/// Several files count as one log. The results do not depend on the number of threads.
class Replay {
 public:
  /// Sees each piece after its lines have been judged and committed to the store.
  struct Observer {
    std::function<void(const Piece&)> prepare;  ///< Optional. On any thread, in any order.
    std::function<void(const Piece&)> consume;  ///< One piece at a time, in order.
  };

  /// Both arguments must outlive it.
  Replay(const config::Settings& settings, store::Store& store);

  std::size_t threads() const { return threads_; }
  const Totals& totals() const { return totals_; }
  /// The names of the channels that have had a message with text.
  std::vector<std::string> channels_with_lines();
  io::Progress& progress() { return progress_; }

  /// Judges the logs that `arguments` name; see list_logs. If one turns out to be bad, the
  /// observer has seen all that came before, and the error names the file and the line.
  void judge(std::span<const std::string> arguments, const Observer& observer);

  /// Only adds their lines to the store, which is far quicker for a durable one.
  void learn(std::span<const std::string> arguments);

 private:
  using Step = std::function<void(Piece&)>;

  void read_logs(std::span<const std::string> arguments, const Step& record,
                 const Observer& observer);
  void read_log(const std::string& path, const Step& record, const Observer& observer);
  void set_file_channel(std::string_view name);
  void follow(Piece& piece);
  void fingerprint(Piece& piece) const;
  store::ChannelHistory& history_for(const Message& message, const Line& line);
  void record(Piece& piece);
  void record_part(Piece& piece, std::size_t begin, std::size_t end);
  void match_edits(Piece& piece);
  void assess(Piece& piece);
  void explain_no_floods(const Piece& piece, const Message& message);
  void show_progress(const Piece& piece);
  bool sweep_store();
  void sweep();
  void warn(const std::string& warning);

  const config::Settings& settings_;
  store::Store& store_;
  std::size_t threads_;
  r9k::Fingerprinter fingerprinter_;
  Channels channels_;
  logs::Clock clock_;
  Edits edits_;
  io::Progress progress_;
  Totals totals_;
  std::optional<std::uint64_t> total_size_;
  std::uint64_t lines_in_file_ = 0;
  std::uint64_t lines_shown_ = 0;
  std::set<std::string, std::less<>> file_channels_;  // Every name that `file_channel_` has had.
  std::string_view file_channel_;                     // That of lines which name none.
  bool file_has_times_ = false;
  bool explained_no_floods_ = false;
  bool warned_of_sweep_ = false;
  Time latest_ = Time::min();  // Of the lines that went to the store.
  std::string first_unknown_;  // Where the first line that was not understood is.
};

}  // namespace unsaid::replay
