#pragma once

#include <optional>
#include <string>
#include <vector>

#include "http/answer.h"
#include "http/channels.h"
#include "http/fields.h"

namespace unsaid::http {

/// How long a request's answer is kept for a retry.
inline constexpr Seconds retry_window = std::chrono::hours(1);

/// One line, with all that is needed to judge it, and without its text.
struct Check {
  Channel* channel;
  std::string author;
  bool exempt;
  bool has_text;  ///< False for a picture or the like, which is never looked up or remembered.
  Line line;
  moderation::Wording wording;
  std::optional<Fingerprint> ticket;  ///< The same for a retry, and another for an edit.
  std::uint64_t message = 0;  ///< The same for a retry and for an edit. Zero if there is no id.

  /// What the policy says of the line if the history knows it. It is asked only once, since asking
  /// counts towards a flood.
  std::optional<moderation::Reason> if_repeat;

  Answer answer;
  bool is_retry = false;
};

/// Turns clients' lines into checks. It does not touch the store.
class Examiner {
 public:
  Examiner(Rules rules, const Secret& secret);

  Check read(Channel& channel, const Fields& fields, Time now);

 private:
  /// Gives the rulebook the names that the rules can find, and returns the others.
  std::vector<std::string> share_nicknames(Rulebook& rulebook, const Fields& fields);

  Line fingerprint(const Rulebook& rulebook, std::string_view text);
  void identify(const Fields& fields, Check& check);

  Rules rules_;
  r9k::Fingerprinter fingerprinter_;
  r9k::Batch batch_;
  r9k::Nicknames nobody_;
  std::string scratch_;
};

}  // namespace unsaid::http
