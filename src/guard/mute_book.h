#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guard/context.h"

namespace unsaid::guard {

/// A council's order to mute somebody, until a member has carried it out.
struct Mandate {
  irc::User offender;
  Seconds duration;                ///< From the MODE.
  std::vector<council::Id> order;  ///< Of the members' turns.
  irc::Instant line_seen;
  irc::Instant decided;
  bool for_strike;  ///< Or else it brings back the rest of an earlier strike's mute.
};

/// The mutes that the bot has set in one channel, or means to. It works out the mode changes that
/// bring the server's list into line with them, and keeps two promises: nothing is set before it is
/// stored, and nothing is lifted that somebody outside its council set.
class MuteBook {
 public:
  static constexpr std::size_t limit = 1000;

  struct Entry {
    enum class Step : std::uint8_t { idle, setting, lifting };

    store::Mute mute;
    std::optional<store::Mute> stored;
    std::string notice;  ///< For the person, once the mute is in force.
    Step step = Step::idle;
    std::optional<irc::Instant> sent;  ///< Nothing if the server cannot have heard of it.

    // In a council.
    bool agreed = false;  ///< It is known to be the council's, and no operator's own.
    std::optional<Mandate> mandate;
    irc::Instant turn;       ///< Until then, the next change is another member's to make.
    bool cut_short = false;  ///< By an operator, who should not have to wait for a turn.
  };

  /// A mute that is over. `by` is empty if nobody was seen to lift it.
  struct Ended {
    store::Mute mute;
    std::string by;
  };

  /// `context` must outlive it.
  MuteBook(Context& context, std::string key);

  const std::vector<Entry>& entries() const { return entries_; }

  /// Adds a mute, or gives one with the same mask a later end. Returns false if the book is full.
  bool add(store::Mute mute, std::string notice);

  /// Brings the end of a person's mutes forward.
  void end_at(std::string_view person, Time end);

  /// Follows somebody to a new nickname, or out of the channel if that is empty.
  void rename(std::string_view from, const std::string& to);

  // What the server says.
  void changed(const irc::MuteChanged& change, const irc::Client& client);
  void listed(const irc::Channel& channel, const irc::Client& client);

  /// Adds the changes that are due to `line`, and takes them as sent. Lifts go first.
  void plan(const irc::Channel& channel, bool list_has_room, irc::ModeLine& line);

  /// Drops mutes that have run out without ever being sent.
  void expire();

  /// The mutes that are still to be sent.
  std::size_t backlog() const;

  /// When the change that has gone unanswered the longest was sent.
  irc::Instant unanswered_since() const;
  irc::Instant next_end() const;

  /// Nicknames and notices for the mutes that have come into force.
  std::vector<std::pair<std::string, std::string>> take_notices();
  std::vector<Ended> take_ended();

  // For a member of a council. These are in agreed_mutes.cpp.

  /// As `add`, for a mute that waits for our turn.
  bool add_agreed(store::Mute mute, std::string notice, Mandate mandate,
                  const irc::Channel& channel);

  /// Takes on a mute that a member has set.
  void adopt(const store::Mute& mute);

  /// Call it on entering the channel, where the others have carried on meanwhile.
  void rejoin_council();

  /// Works out when each change falls to us.
  void take_turns(const irc::Channel& channel);
  irc::Instant next_turn() const;

  // `save` goes in a commit, and one of the others follows it.
  bool needs_saving() const;
  void save();
  void saved();
  void not_saved();

 private:
  using Iterator = std::vector<Entry>::iterator;

  /// A member, or we, set a mask.
  struct Setting {
    std::string mask;
    std::string setter;
    irc::Instant instant;
    Time time;
    bool booked = false;  ///< It has been taken as the mute for some ruling.
  };

  void follow_council(const irc::MuteChanged& change);
  void stand_down(Entry& entry, const std::string& setter);
  void confirm(Entry& entry, const std::string& setter) const;
  bool is_our_turn(const Entry& entry) const { return entry.turn <= context_.now.instant; }
  bool is_due(const Entry& entry) const;
  Iterator find(std::string_view mask);
  Iterator erase(Iterator entry);
  Iterator disown(Iterator entry);
  bool is_over(const Entry& entry) const { return entry.mute.until <= context_.time(); }
  const irc::User* member(const store::Mute& mute, const irc::Channel& channel) const;
  const irc::ListedMute* on_list(const store::Mute& mute, const irc::Channel& channel) const;
  void plan_lifts(const irc::Channel& channel, irc::ModeLine& line);
  void plan_mutes(const irc::Channel& channel, bool list_has_room, irc::ModeLine& line);

  Context& context_;
  std::string key_;
  std::vector<Entry> entries_;
  std::vector<std::string> erased_;    // Masks that are still in the store.
  std::vector<store::Mute> devoiced_;  // Mutes that are no longer ours to lift, but took a voice.
  std::vector<Ended> ended_;
  std::deque<Setting> settings_;       // The latest, in a council.
  std::deque<store::Mute> overtaken_;  // We sent these, but another member's MODE came first.
};

}  // namespace unsaid::guard
