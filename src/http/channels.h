#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "config/settings.h"
#include "moderation/screen.h"
#include "r9k/keyed_hash.h"
#include "store/store.h"

namespace unsaid::http {

/// A policy at work. All channels that have no settings of their own share one, so that naming a
/// channel costs no memory that lasts.
struct Rulebook {
  Rulebook(Rules rules, const moderation::Policy& policy);

  moderation::Screen screen;
  moderation::Screen rehearsal;  ///< The same, but striking on repeats, so that it notes nothing.
  r9k::Nicknames nicknames;      ///< It has the common words; each line brings the names.
};

struct Channel {
  const moderation::Policy& policy() const { return rulebook->screen.policy(); }

  /// It opens the history on first use.
  store::ChannelHistory& history(store::Store& store);

  /// The fingerprint made particular to this channel, for tables that channels share.
  Fingerprint salted(Fingerprint fingerprint) const {
    return {fingerprint.high ^ salt.high, fingerprint.low ^ salt.low};
  }
  Line salted(const Line& line) const {
    return {salted(line.as_said), salted(line.without_nicknames), line.time};
  }

  std::string key;
  Rulebook* rulebook;
  Fingerprint salt;
  std::unique_ptr<store::ChannelHistory> view;
  bool half_swept = false;  ///< The view holds the place that its sweep has reached.
};

/// The channels that clients have named lately. Any of them can be made again from its name.
class Channels {
 public:
  static constexpr std::size_t most_kept = 4096;

  explicit Channels(const config::Settings& settings);

  /// The channel lasts until `trim`.
  Channel& find(std::string_view name);

  void trim();

  std::size_t size() const { return channels_.size(); }

 private:
  Rulebook usual_;
  std::map<std::string, Rulebook, std::less<>> particular_;
  r9k::Fingerprinter salter_{random_secret()};
  std::unordered_map<std::string, Channel, r9k::KeyedHash> channels_;
};

}  // namespace unsaid::http
