#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "council/ballot.h"
#include "council/motion.h"

namespace unsaid::council {

/// The recent lines, and the votes on them.
///
/// Silence counts as cat, so a line on which nobody speaks has had a vote in which all said cat and
/// passed on cat. That is why any word may open a vote at any moment, with no harm to agreement.
class Floor {
 public:
  /// While this many lines may yet be voted on, or are being, further ones go unwitnessed.
  static constexpr std::size_t line_limit = 20'000;

  /// The most frames of one member that wait for their line.
  static constexpr std::size_t early_limit = 10'000;

  using Decided = std::function<void(Motion, const Tally&, Instant now)>;

  /// `decided` gets each vote that had a hat. `charter` must outlive it.
  Floor(const Charter& charter, Post post, Decided decided)
      : charter_(charter), post_(std::move(post)), decided_(std::move(decided)) {}

  /// Takes lines in the order in which they were seen.
  void witness(Motion motion, Instant now);

  void receive(Id sender, Words words, Instant now);
  void tick(Instant now);
  Instant next_deadline() const;

  bool is_voting_on(const Subject& subject) const { return subjects_.contains(subject); }

 private:
  struct Line {
    Motion motion;
    std::optional<Ballot> ballot;
  };

  /// The frames that came before their line, or after it had gone.
  struct Early {
    std::multimap<Digest, std::vector<Relay>> frames;
    std::deque<std::pair<Instant, Digest>> arrivals;
  };

  Ballot& open(const Digest& name, Line& line);
  void advance(const Digest& name, Line& line, Instant now);
  static void drop_oldest(Early& early);

  const Charter& charter_;
  Post post_;
  Decided decided_;
  std::map<Digest, Line> lines_;
  std::deque<std::pair<Instant, Digest>> ends_;     // Of each line's time here.
  std::set<std::pair<Instant, Digest>> deadlines_;  // Of the open votes.
  std::multiset<Subject> subjects_;                 // The same.
  PerMember<Early> early_;
};

}  // namespace unsaid::council
