#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "council/catch_up.h"
#include "council/floor.h"
#include "council/identities.h"
#include "council/link.h"
#include "council/minutes.h"
#include "council/petitions.h"
#include "council/ruling.h"

namespace unsaid::council {

/// What an Assembly wants done on its links.
struct Mail {
  PerMember<std::string> bytes;
  MemberSet hang_up;  ///< It takes these links as down already.
};

/// What an Assembly wants done on IRC.
struct Business {
  struct Whisper {
    std::string nick;
    std::string text;
  };

  std::vector<Ruling> rulings;
  std::vector<Subject> pardons;
  std::vector<std::pair<Subject, RunningMute>> running;  ///< As m + 1 others report them.
  std::vector<Whisper> proofs;
  std::vector<std::string> log;
};

/// One member of a council, but for sockets, clocks and IRC: lines and the other members' bytes go
/// in, and mail and business come out. After a run of calls, call `tick` and take both.
class Assembly {
 public:
  static constexpr std::chrono::seconds heartbeat{2};

  /// A link that is silent for this long is dropped.
  static constexpr std::chrono::seconds patience{15};

  /// Reads the record from `ledger`. `secret` is random, and new at each start.
  Assembly(Charter charter, Terms terms, store::Ledger& ledger, const Secret& secret,
           MutesOf mutes_of);
  Assembly(const Assembly&) = delete;
  Assembly& operator=(const Assembly&) = delete;

  // The links. The caller vouches for who is at the other end, and for nothing else.
  void link_opened(Id member, Instant now);
  void link_closed(Id member, std::string reason, Instant now);
  void receive(Id member, std::string_view bytes, Instant now);

  /// Takes every line of the channels, in order, and opens a vote on one that we would block.
  void witness(Motion motion, Instant now) { floor_.witness(std::move(motion), now); }

  /// Calls for a pardon on behalf of our operator.
  void petition(const Subject& subject, Instant now);

  /// Who we are on IRC, or nothing while we are in no channel.
  void set_nick(const std::string& nick);

  /// As those of Identities. The members concerned are told at once.
  void prove(const std::string& nick, std::string_view text);
  void revoke(Id member);

  /// Whether m + 1 others may not know who we are on IRC, and so would not share a mute of ours.
  bool is_unrecognised() const { return (doubters_ & linked()).count() >= charter_.quorum(); }

  /// Takes new policies for the same channels.
  void set_terms(Terms terms);

  /// Has the others asked for what we may have missed.
  void catch_up() { catch_up_.request(); }

  void tick(Instant now);
  Instant next_deadline() const;
  Mail take_mail() { return std::exchange(mail_, {}); }
  Business take_business() { return std::exchange(business_, {}); }

  const Charter& charter() const { return charter_; }
  const Link& link(Id member) const { return links_.at(member); }
  const Floor& floor() const { return floor_; }
  const Minutes& minutes() const { return minutes_; }
  const Petitions& petitions() const { return petitions_; }
  const Record& record() const { return record_; }
  Record& record() { return record_; }
  const Identities& identities() const { return identities_; }

  /// The other members whose links are up.
  MemberSet linked() const;

  /// Whether at most m members are out of reach.
  bool is_sound() const { return linked().count() + charter_.quorum() >= charter_.size(); }

 private:
  Post poster();
  void handle(Id member, const Presence& presence, Instant now);
  void handle(Id member, Words words, Instant now);
  void handle(Id member, const Ask& ask, Instant now);
  void handle(Id member, Page page, Instant now);
  void handle(Id member, const Petition& petition, Instant now);
  void decide(Motion motion, const Tally& tally, Instant now);
  void adopt(const Subject& subject, const Dossier& dossier);
  void greet(Id member);
  void beat(Instant now);
  void change(Id member, Link::State state, std::string reason, Instant now);
  void hang_up(Id member, std::string reason, Instant now);

  Charter charter_;
  Terms terms_;
  Seal seal_;
  MutesOf mutes_of_;
  std::string nick_;
  MemberSet doubters_;
  PerMember<Link> links_;
  Record record_;
  Floor floor_;
  Minutes minutes_;
  Petitions petitions_;
  CatchUp catch_up_;
  Identities identities_;

  Instant next_beat_;
  unsigned beats_behind_ = 0;  // In a row, at which m + 1 members had another record.
  Mail mail_;
  Business business_;
};

}  // namespace unsaid::council
