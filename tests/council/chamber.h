#pragma once

#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "council/assembly.h"

namespace unsaid::council {

using Millis = std::chrono::milliseconds;

inline const Subject bob{"#room", "bob@host"};

/// Assemblies on a simulated network and clock. Lines reach them up to 0.4 T apart, and frames take
/// up to 0.55 T, which is nearly the worst that the protocol allows.
class Chamber {
 public:
  /// What a bad member sends in place of a frame. It calls `send` for that.
  using Traitor = std::function<void(Id to, Frame frame)>;

  struct Member {
    std::unique_ptr<store::Ledger> ledger = store::make_memory_ledger();
    std::unique_ptr<Assembly> assembly;  ///< Null while it is down.
    Terms terms{.policies = {{"#room", {}}}};
    Traitor traitor;
    std::vector<RunningMute> mutes;  ///< What it reports for bob.
    Business done;                   ///< All of its business so far.
  };

  explicit Chamber(Id size, unsigned seed = 1);

  const Charter& charter() const { return charter_; }
  Member& member(Id id) { return members_.at(id); }
  Assembly& operator[](Id id) { return *member(id).assembly; }
  Instant now() const { return now_; }
  irc::Date date() const;

  /// A number from 0 to `most`.
  unsigned roll(unsigned most) { return static_cast<unsigned>(random_() % (most + 1)); }

  /// Shows everybody a line, which `hats` would block. Returns it as they get it.
  Motion say(const Subject& subject, const MemberSet& hats);

  /// Sends bytes, no sooner than any before them on that link.
  void send(Id from, Id to, std::string bytes);
  void after(Millis delay, std::function<void()> action);
  void pass(Millis time);

  void stop(Id id);
  void start(Id id);

 private:
  void step(Id id);

  Charter charter_;
  std::mt19937 random_;
  Instant now_{std::chrono::hours(1)};
  PerMember<Member> members_;
  PerMember<PerMember<Instant>> link_free_{};
  PerMember<Instant> last_seen_{};
  std::multimap<Instant, std::function<void()>> agenda_;
  int lines_ = 0;
};

MemberSet set_of(std::initializer_list<Id> members);

}  // namespace unsaid::council
