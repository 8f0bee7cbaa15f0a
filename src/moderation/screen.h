#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "moderation/exempt_list.h"
#include "moderation/flood_watch.h"
#include "moderation/policy.h"
#include "r9k/batch.h"

namespace unsaid::moderation {

/// Why a line passes, or, from `repeat` on, why it is blocked.
enum class Reason : std::uint8_t {
  unsaid,
  exempt,
  too_short,
  allowed,
  no_flood,
  repeat,
  flood,
  raid
};
inline constexpr text::Names<Reason, 8> reason_names{
    {"new", "exempt", "short", "allowed", "no-flood", "repeat", "flood", "raid"}};

constexpr Verdict verdict_of(Reason reason) {
  return reason >= Reason::repeat ? Verdict::block : Verdict::keep;
}

/// All that a policy needs to know of a line's text.
struct Wording {
  std::uint32_t length;  ///< In characters, normalised and without nicknames.
  bool allowed_phrase;
  bool allowed_prefix;
  bool command;
  bool names_crowd;
};

/// One message, with what its channel's history said of it.
struct Utterance {
  std::string_view author;  ///< Anything that tells people apart.
  bool exempt;              ///< See Screen::is_exempt; a front end may have reasons of its own.
  Line line;
  Verdict history;

  /// False if the time or the author is unknown. The line is then no part of a flood or a raid.
  bool can_flood = true;

  /// If not zero, a hash of the message's id. Edits of one message count as one copy.
  std::uint64_t message = 0;

  /// From the author's Standing. Nothing said before it counts against them.
  LiveTime pardoned_at;
};

/// Applies one channel's policy to its lines, in order. Every front end judges through this.
class Screen {
 public:
  Screen(Rules rules, Policy policy);

  const Policy& policy() const { return policy_; }

  const ExemptList& exempt_list() const { return exempt_; }

  /// Whether the policy lists this author. It is not for live IRC: see moderation/person.h.
  bool is_exempt(std::string_view name) const { return exempt_.has_name(name); }

  /// False if `assess` would only say that the line is new, so that a caller can skip the work.
  bool must_assess(Verdict history) const {
    return history == Verdict::block || policy_.strike_on == Offence::flood;
  }

  /// Describes one message of a finished batch.
  Wording wording(const r9k::Batch& batch, std::size_t index) const;

  /// Decides on a line, and notes it in case it becomes a flood.
  Reason assess(const Utterance& utterance, Wording wording);

 private:
  Reason assess_flood(const Utterance& utterance, Wording wording);

  Policy policy_;
  ExemptList exempt_;
  r9k::NameSet allowed_phrases_;
  std::vector<std::string> allowed_prefixes_;
  std::vector<std::string> command_prefixes_;
  FloodWatch floods_;
};

}  // namespace unsaid::moderation
