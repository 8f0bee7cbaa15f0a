#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "moderation/standing.h"
#include "store/desk.h"
#include "store/ledger.h"
#include "store/retention.h"
#include "text/time.h"
#include "unsaid/history.h"
#include "unsaid/r9k.h"

namespace unsaid::store {

/// The store is damaged, full, locked or out of reach. The message names it and the reason.
class StoreError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Another process has held the store's lock for too long. Nothing was changed.
class StoreBusy : public StoreError {
 public:
  using StoreError::StoreError;
};

/// The store's file was deleted or replaced. Every later change to that Store fails the same way.
class StoreGone : public StoreError {
 public:
  using StoreError::StoreError;
};

/// A fingerprint, and when its line was last said.
struct Sighting {
  Fingerprint fingerprint;
  Time time;
};

/// A channel's history in a store, where lines can expire.
class ChannelHistory : public History {
 public:
  /// Adds lines without judging them. It is fastest if they are in order of fingerprint.
  virtual void add(std::span<const Sighting> sightings) = 0;

  /// Frees the room of some of the lines that have expired by `now`, taking only milliseconds.
  /// Returns true each time that it has been through the whole history. An expired line is not a
  /// repeat whether or not it has been swept.
  virtual bool sweep(Time now) = 0;
};

/// A mute that has been set, or is about to be, and must be lifted.
struct Mute {
  std::string channel;
  std::string mask;
  std::string person;
  Time until;
  std::string nick;        ///< The person's latest nickname.
  std::string setter;      ///< The bot's nickname, which the server lists beside the mask.
  bool confirmed = false;  ///< The server has shown it as set.
  bool devoiced = false;   ///< The person's voice goes with it, and is to be given back.

  bool operator==(const Mute&) const = default;
};

/// Everything that outlasts a line: the secret, histories, strikes and mutes. Channels are named by
/// config::channel_key. One thread may use a store at a time. Any call can throw StoreError.
class Store {
 public:
  virtual ~Store() = default;

  /// Whether it outlasts the process.
  virtual bool is_durable() const = 0;

  virtual const Secret& secret() const = 0;

  /// A view of a channel's history in which a line is a repeat for `remember` after it was last
  /// said, or for ever. It must not outlive the store.
  virtual std::unique_ptr<ChannelHistory> history(std::string_view channel,
                                                  std::optional<Seconds> remember) = 0;

  /// Runs `work` as one commit. In SQLite, other processes see all of it or none, and none if it
  /// throws; elsewhere only each call is atomic. Calls may nest. A change made outside one is a
  /// commit of its own. SQLite's commits are on the disk when they return, and each costs a sync.
  virtual void transact(const std::function<void()>& work) = 0;

  virtual moderation::Standing standing(std::string_view channel, std::string_view person) = 0;

  /// Setting a clean standing removes the person from the store.
  virtual void set_standing(std::string_view channel, std::string_view person,
                            const moderation::Standing& standing) = 0;

  /// Changes a standing in one step, however many processes share the store, and returns the
  /// result. `change` may run more than once, each time on the latest standing.
  virtual moderation::Standing update_standing(
      std::string_view channel, std::string_view person,
      const std::function<void(moderation::Standing&)>& change);

  /// All of them, in order of channel and mask.
  virtual std::vector<Mute> mutes() = 0;

  /// Replaces any mute with the same channel and mask.
  virtual void put_mute(const Mute& mute) = 0;
  virtual void remove_mute(std::string_view channel, std::string_view mask) = 0;

  /// What operators have changed and done. It shares the store's commits.
  virtual Ledger& ledger() = 0;

  /// Judges groups of lines, and keeps receipts for retries. It shares the store's commits.
  virtual Desk& desk() = 0;

  /// How long a call may wait for another process before it fails.
  virtual void set_patience(std::chrono::milliseconds patience) = 0;

  /// Says which moderator this is, and how long it remembers. A store that is never told takes the
  /// process for `filter` or `learn`.
  virtual void set_retention(const Retention& /*retention*/) {}

  /// Frees some of what has expired by `now`, in any channel, taking only milliseconds. Call it
  /// outside `transact`, about once a second, and soon again if it returns true. It decides for
  /// itself when there is work to do. It also notices a file that is gone.
  virtual bool sweep(Time /*now*/) { return false; }

  /// Suits a caller that commits all the time: a file's log grows longer between checkpoints.
  virtual void allow_background_work() {}
};

/// Opens "memory", a Redis URL or an SQLite file, which it creates or upgrades if need be. Throws
/// text::InputError, and leaves the file as it is, if that is not a store, is too new, or was made
/// under other rules. The memory store may use up to `threads` to grow.
std::unique_ptr<Store> open_store(const std::string& address, Rules rules, std::size_t threads = 1);

/// Where the store is unless the user says otherwise: in the XDG state folder, which this creates.
std::string default_store_path();

}  // namespace unsaid::store
