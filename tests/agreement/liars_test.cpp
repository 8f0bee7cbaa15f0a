#include <gtest/gtest.h>

#include "cluster.h"

namespace unsaid::agreement {
namespace {

using namespace std::chrono_literals;

/// All the messages that a member owes, whatever their words.
std::vector<Message> owed_by(Id id, Setup setup) {
  setup.self = id;
  Member member(setup);
  member.start({});
  member.advance(Member::Time(1h));
  std::vector<Message> messages;
  while (std::optional<Message> message = member.next_message()) messages.push_back(*message);
  return messages;
}

testing::AssertionResult guarantees_hold(Cluster& cluster, const Setup& setup) {
  const std::map<Id, Member>& good = cluster.run();
  const std::optional<Word> expected =
      good.contains(setup.leader) ? setup.word : good.begin()->second.decision();
  for (const auto& [id, member] : good) {
    if (!expected || member.decision() != expected) {
      return testing::AssertionFailure() << "member " << id << " is undecided or differs";
    }
    for (const Fault& fault : member.faults()) {
      if (good.contains(fault.member)) {
        return testing::AssertionFailure() << id << " blames the good member " << fault.member;
      }
    }
  }
  return testing::AssertionSuccess();
}

/// Only the first word that is on time counts, so a liar has five choices for each message: either
/// word, before anything else or just before its deadline, or nothing.
void try_every_liar(const Setup& setup, Id liar) {
  std::vector<Message> messages = owed_by(liar, setup);
  std::size_t plans = 1;
  for (std::size_t i = 0; i < messages.size(); ++i) plans *= 5;

  for (std::size_t plan = 0; plan < plans; ++plan) {
    Cluster cluster(setup, {liar}, plan);
    std::size_t choices = plan;
    for (Message& message : messages) {
      const std::size_t choice = std::exchange(choices, choices / 5) % 5;
      if (choice == 4) continue;
      message.word = choice % 2 == 0 ? Word::cat : Word::hat;
      const auto last_moment = Cluster::round * (std::ssize(message.path) + 1) - 1ms;
      cluster.inject(liar, message.to, message, choice < 2 ? -1ms : last_moment);
    }
    ASSERT_TRUE(guarantees_hold(cluster, setup))
        << "leader " << setup.leader << ", liar " << liar << ", plan " << plan;
  }
}

TEST(Liars, NoPossibleOneBreaksTheGuaranteesAmongFourOrFive) {
  for (const Id members : {4U, 5U}) {
    for (Id leader = 1; leader <= members; ++leader) {
      for (Id liar = 1; liar <= members; ++liar) {
        for (const Word word : {Word::cat, Word::hat}) {
          try_every_liar({.members = members, .tolerated = 1, .leader = leader, .word = word},
                         liar);
        }
      }
    }
  }
}

/// Sends each message that it owes from zero to three times, at any time, with any word, and now
/// and then with a path or an address that is not its own.
void misbehave(Id liar, const Setup& setup, Cluster& cluster, std::mt19937_64& dice) {
  const auto any_id = [&] { return static_cast<Id>(dice() % (setup.members + 2)); };
  const bool splits = dice() % 2 == 0;
  for (const Message& owed : owed_by(liar, setup)) {
    for (auto copies = dice() % 4; copies > 0; --copies) {
      Message message = owed;
      message.word = (splits ? message.to : dice()) % 2 == 0 ? Word::cat : Word::hat;
      if (dice() % 8 == 0 && !message.path.empty()) message.path.back() = any_id();
      if (dice() % 8 == 0) message.path.insert(message.path.begin(), any_id());
      if (dice() % 16 == 0) message.to = any_id();
      const auto span = Cluster::round * (std::ssize(owed.path) + 3);
      const Cluster::Offset when(dice() % static_cast<std::uint64_t>(span.count()));
      cluster.inject(liar, owed.to, message, when - Cluster::round);
    }
  }
}

testing::AssertionResult survives_seeded_liars(Id members, std::uint32_t liars,
                                               std::uint64_t seed) {
  std::mt19937_64 dice(seed);
  const auto any_member = [&] { return static_cast<Id>(1 + dice() % members); };
  const Setup setup{.members = members,
                    .tolerated = (members - 1) / 3,
                    .leader = any_member(),
                    .word = seed % 4 == 1 ? Word::cat : Word::hat};
  std::set<Id> bad;
  if (seed % 2 == 0) bad.insert(setup.leader);
  while (bad.size() < liars) bad.insert(any_member());

  Cluster cluster(setup, bad, seed);
  for (const Id liar : bad) misbehave(liar, setup, cluster, dice);
  return guarantees_hold(cluster, setup);
}

TEST(Liars, SeededOnesWhoDelayRepeatForgeAndStaySilentBreakNothing) {
  for (Id members = 4; members <= 10; ++members) {
    for (std::uint64_t seed = 0; seed < (members < 10 ? 100U : 40U); ++seed) {
      ASSERT_TRUE(survives_seeded_liars(members, (members - 1) / 3, seed))
          << members << " members, seed " << seed;
    }
  }
}

TEST(Liars, OneMoreThanIsToleratedDoesBreakTheGuarantees) {
  int broken = 0;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    if (!survives_seeded_liars(7, 3, seed)) ++broken;
  }
  EXPECT_GT(broken, 0);
}

}  // namespace
}  // namespace unsaid::agreement
