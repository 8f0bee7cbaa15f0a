#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "council/post.h"

namespace unsaid::council {

/// How a vote came out. Only `hats` is the same on all good members.
struct Tally {
  MemberSet hats;
  MemberSet heard;    ///< Those who sent us anything, and we.
  MemberSet cheated;  ///< Those who sent us what no good member would.
};

/// One vote: a run of the agreement protocol for each member, who leads it with their own verdict.
class Ballot {
 public:
  /// Its rounds count from `seen`, however much later it is opened. `charter` must outlive it.
  Ballot(const Charter& charter, const Digest& motion, bool hat, Instant seen);

  void receive(Id sender, std::span<const Relay> relays, Instant now);

  /// Ends the rounds that are due, and posts what follows. Call it after the calls above, and at
  /// the deadline.
  void advance(Instant now, const Post& post);

  /// irc::never once it is decided.
  Instant deadline() const { return deadline_; }

  /// Call it only once it is decided.
  Tally tally() const;

 private:
  const Charter& charter_;
  Digest motion_;
  std::vector<agreement::Member> runs_;  // In order of their leaders.
  Instant deadline_ = Instant::min();
  Tally so_far_;
};

}  // namespace unsaid::council
