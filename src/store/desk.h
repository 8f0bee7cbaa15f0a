// Judging groups of lines on a store that several processes share, and answering retries.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "moderation/standing.h"
#include "text/time.h"
#include "unsaid/history.h"

namespace unsaid::store {

class ChannelHistory;

/// What a store keeps of a request that may be retried. It holds no text.
struct Receipt {
  Verdict history = Verdict::keep;  ///< What the history said of the line the first time.
  std::string answer;               ///< A few bytes of the caller's. Empty until it is settled.

  bool operator==(const Receipt&) const = default;
};

/// One line on its way through a Desk.
struct Submission {
  std::string_view channel;
  std::optional<Seconds> remember;
  ChannelHistory* history = nullptr;  ///< The store's view for that channel and `remember`.
  std::string_view person;
  Line line{};

  /// Names the request in its channel, if it may be retried. Its receipt lasts for `retry_window`
  /// from the `line.time` at which it was made.
  std::optional<Fingerprint> ticket;
  Seconds retry_window{};

  bool wants_peek = false;
  Verdict verdict = Verdict::keep;  ///< The history's.
  moderation::Standing standing;    ///< As it was last read.
  std::optional<Receipt> receipt;   ///< As it was last read or written.

  // What `settle` is to write, and whether it is done.
  std::optional<moderation::Standing> new_standing;
  std::string answer;
  bool settled = false;

  /// Stands for the chat message that has this line, or is 0. It is stored with each new form of a
  /// line that is kept, and lasts as long as that form.
  std::uint64_t message = 0;

  /// A form of the line is known from this same message, so the line is an edit, and is kept.
  bool own_text = false;
};

/// Each call takes its submissions in order, each in one atomic step, and costs one round trip for
/// them all. No step holds a lock and each is safe to repeat, so if a process fails between two of
/// them, or races another with the same ticket, a retry anywhere finishes the work exactly once.
class Desk {
 public:
  using Group = std::span<Submission* const>;

  virtual ~Desk() = default;

  /// Reads `standing`, `receipt` and, if `wants_peek`, the `own_text` and `verdict` that `record`
  /// would give.
  virtual void look_up(Group group) = 0;

  /// If the ticket has a receipt, reads it, and takes `verdict` from it. Otherwise it takes
  /// `verdict` from History::record, unless it finds `own_text`, and makes a ticket's receipt.
  virtual void record(Group group) = 0;

  /// Does the first of these that applies, and leaves in `standing` and `receipt` what is then
  /// stored:
  /// - If the ticket's receipt has an answer, that one stands, and it is `settled`.
  /// - If there is a `new_standing` and the stored one is not `standing`, it is not `settled`.
  /// - It stores any `new_standing`, and puts `answer` in a ticket's receipt, which it makes with
  ///   `verdict` if there is none. It is `settled`.
  virtual void settle(Group group) = 0;
};

}  // namespace unsaid::store
