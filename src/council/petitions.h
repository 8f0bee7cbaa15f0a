#pragma once

#include <cstddef>
#include <map>
#include <utility>

#include "council/post.h"
#include "council/record.h"

namespace unsaid::council {

/// Pardons, which take the operators of m + 1 members.
///
/// A member who hears m + 1 petitions joins in, and 2m + 1 grant the pardon. So if one good member
/// grants it all do, whomever the liars have told what (Bracha's reliable broadcast).
class Petitions {
 public:
  static constexpr std::chrono::hours lifetime{1};

  /// `charter` and `record` must outlive it.
  Petitions(const Charter& charter, Record& record, Post post)
      : charter_(charter), record_(record), post_(std::move(post)) {}

  /// Takes another member's petition, or our own operator's. Returns true if that grants it.
  bool receive(Id sender, const Petition& petition, Instant now);

  /// How many members call for a pardon of the subject's present strikes.
  std::size_t support(const Subject& subject) const;

  /// Repeats our own petitions to a member who may have missed them.
  void repeat_to(Id member) const;

  void expire(Instant now);

 private:
  struct Signature {
    irc::Date as_of;
    Instant expiry;
  };

  using Signatures = std::map<Id, Signature>;

  static std::size_t count(const Signatures& signatures, irc::Date as_of);

  const Charter& charter_;
  Record& record_;
  Post post_;
  std::map<Subject, Signatures> open_;  // Only for subjects in the record, which bounds it.
};

}  // namespace unsaid::council
