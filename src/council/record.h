#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "council/motion.h"
#include "store/ledger.h"

namespace unsaid::council {

/// Everybody's strikes: a pure function of the carried votes, in order of the server's time and the
/// line's ID. Votes can be decided out of that order, so it keeps the latest ones and works a
/// standing out again when an earlier one comes in.
class Record {
 public:
  using Dossiers = std::map<Subject, Dossier>;

  /// What one carried vote comes to, by those that are known so far.
  struct Consequence {
    moderation::Sanction sanction;
    moderation::Standing standing;
  };

  /// A vote is decided within `horizon` of any later one. `terms` must outlive it.
  Record(const Terms& terms, std::chrono::milliseconds horizon, store::Ledger& ledger);

  const Dossiers& dossiers() const { return dossiers_; }

  /// A clean one if there is none.
  Dossier dossier(const Subject& subject) const;

  /// Equal for equal records.
  const Digest& digest() const { return digest_; }

  Consequence add(const Motion& carried, Instant now);

  /// Whether a vote on the subject was so recent that an earlier one could follow.
  bool is_fresh(const Subject& subject) const { return recent_.contains(subject); }

  /// From now on, votes up to its time are taken to be in it.
  void replace(const Subject& subject, const Dossier& dossier);

  void tick(Instant now);

  // `save` goes in a commit, and `saved` follows one that has succeeded.
  bool needs_saving() const { return !unsaved_.empty(); }
  void save(store::Ledger& ledger) const;
  void saved() { unsaved_.clear(); }

 private:
  struct Vote {
    Instant old_at;
    Dossier after;
  };

  struct Recent {
    Dossier before;
    std::map<std::pair<irc::Date, std::string>, Vote> votes;
  };

  void put(const Subject& subject, const Dossier& dossier);
  void toggle(const Subject& subject, const Dossier& dossier);

  const Terms& terms_;
  std::chrono::milliseconds horizon_;
  Dossiers dossiers_;
  Digest digest_{};
  std::map<Subject, Recent> recent_;
  std::deque<std::pair<Instant, Subject>> ageing_;
  std::set<Subject> unsaved_;
};

}  // namespace unsaid::council
