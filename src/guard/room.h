#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guard/aim.h"
#include "guard/context.h"
#include "guard/examiner.h"
#include "guard/mute_book.h"
#include "guard/warden.h"
#include "unsaid/completion.h"

namespace unsaid::guard {

/// One moderated channel. It gathers lines, then judges them and hands out strikes in one commit.
/// Nothing that they lead to is seen outside until that commit has succeeded.
class Room {
 public:
  static constexpr std::size_t offence_limit = 500;

  /// `context` must outlive it.
  Room(Context& context, const std::string& name);
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  const std::string& name() const { return name_; }
  const std::string& key() const { return key_; }
  Examiner& examiner() { return examiner_; }
  MuteBook& book() { return book_; }
  Warden& warden() { return warden_; }

  /// The nicknames of those who are here, for Tab.
  const completion::Dictionary& present() const { return present_; }

  /// The latest lines that earned a sanction, oldest first.
  const std::deque<Offence>& offences() const { return offences_; }

  /// Since the bot started.
  std::int64_t lines_judged() const { return lines_judged_; }
  std::int64_t lines_blocked() const { return lines_blocked_; }
  std::int64_t strikes_given() const { return strikes_given_; }

  /// Takes up changed settings.
  void configure();

  void hear(irc::Said said);

  void follow(const irc::Joined& event);
  void follow(const irc::Left& event);
  void follow(const irc::Arrived& event);
  void follow(const irc::Departed& event);
  void follow(const irc::Renamed& event);
  void follow(const irc::MuteChanged& event);
  void follow(const irc::MutesListed& event);
  void follow(const irc::ListFull& event);
  void follow(const irc::ListShrank& event);

  /// Call it when we can no longer see who is here.
  void lose_members();

  /// Sees to what has become of the mutes. Call it after sending.
  void review();

  // What a council has decided. These are in room_rulings.cpp.
  void enforce(const council::Ruling& ruling);
  void grant_pardon(const std::string& person);

  // These go in a commit. Those about mutes and offences are in room_sanctions.cpp.

  /// Judges the lines that it has heard.
  void judge();

  /// Throws text::InputError with the reason if it cannot.
  void mute(const irc::User& user, Time until, std::string notice,
            std::optional<Mandate> mandate = std::nullopt);

  /// Ends the bot's mutes of a person, and those that take in `member`. Says whether there were
  /// any.
  bool unmute(std::string_view person, const irc::User* member);

  /// Clears a person's standing, flood counts and offences, so that they are a bystander again.
  void forgive(std::string_view person);

  /// Adds to the record of who did what.
  void record(std::string actor, std::string what);

  /// Whether anything waits for a commit before it can be judged or sent.
  bool is_held_up() const { return !heard_.empty() || !effects_.empty() || book_.backlog() > 0; }

  // `save` ends a commit, and one of the others follows it.
  bool needs_saving() const;
  void save();
  void saved();
  void not_saved();

 private:
  struct Heard {
    irc::Said said;
    Reading reading;
    irc::Instant seen;
    moderation::Reason reason = moderation::Reason::unsaid;
  };

  struct Rename {
    std::string from;
    std::string to;
    irc::Instant time;
  };

  void arrive(const std::string& nick);
  void depart(const std::string& nick);
  void follow_renames(irc::User& author, irc::Instant since) const;
  std::string punish(const irc::Said& said, moderation::Reason reason);
  void put_to_council(bool judged);
  void note_offence(const irc::Said& said);
  void redact(const irc::Said& said, moderation::Reason reason);
  void warn(const irc::Said& said, moderation::Reason reason);
  std::string impose(const irc::Said& said, Time until, Seconds duration, moderation::Reason reason,
                     std::optional<Mandate> mandate = std::nullopt);
  std::vector<moderation::LiveTime> last_pardons();
  void check_exempt_nicknames();
  void note_ended_mutes();
  bool is_covered(const irc::User& user) const;
  void end_standing_mute(std::string_view person);
  void report(const irc::Said& said, moderation::Reason reason, const std::string& outcome);
  std::string own_nick() const;

  Context& context_;
  std::string name_;
  std::string key_;
  Examiner examiner_;
  MuteBook book_;
  Warden warden_;
  completion::Dictionary present_{completion::Case::ignore};
  std::deque<Offence> offences_;
  std::deque<Rename> renames_;  // The latest, in a council, where a ruling can come seconds late.
  bool nicknames_checked_ = false;
  std::int64_t lines_judged_ = 0;
  std::int64_t lines_blocked_ = 0;
  std::int64_t strikes_given_ = 0;

  // Waiting for the next commit.
  std::vector<Heard> heard_;
  std::vector<store::Action> actions_;
  std::vector<std::string> released_;  // People whose mute somebody else has ended.
  std::vector<std::string> pardoned_;  // By a council.
  std::vector<std::function<void()>> effects_;
};

}  // namespace unsaid::guard
