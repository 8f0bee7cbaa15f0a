// Thousands of seeded votes, with m members who do their worst.

#include <algorithm>
#include <tuple>

#include <gtest/gtest.h>

#include "chamber.h"

namespace unsaid::council {
namespace {

using namespace std::chrono_literals;

/// Picks a misdeed afresh for each frame of a vote.
class Liar {
 public:
  Liar(Chamber& chamber, Id self) : chamber_(chamber), self_(self) {}

  void operator()(Id to, Frame frame) {
    auto* const words = std::get_if<Words>(&frame);
    if (words == nullptr) {
      send(to, frame);
      return;
    }
    switch (chamber_.roll(7)) {
      case 0:  // Silence.
        return;
      case 1:
        for (Relay& relay : words->relays) relay.hat = true;
        break;
      case 2:
        for (Relay& relay : words->relays) relay.hat = chamber_.roll(1) == 1;
        break;
      case 3:  // To stall until about a deadline makes it count for some and not for others.
        for (Relay& relay : words->relays) relay.hat = true;
        chamber_.after(Millis(chamber_.roll(2500)), [this, to, frame] { send(to, frame); });
        return;
      case 4:  // A replay, of an old vote or into this one.
        if (chamber_.roll(1) == 1) earlier_.motion = words->motion;
        send(to, earlier_);
        break;
      case 5:
        flood(to, words->motion);
        break;
      default:
        break;
    }
    earlier_ = *words;
    send(to, frame);
  }

 private:
  void send(Id to, const Frame& frame) { chamber_.send(self_, to, encode_frame(frame)); }

  void flood(Id to, const Digest& motion) {
    const auto anybody = [this] { return static_cast<std::uint8_t>(chamber_.roll(10)); };
    Words forged{motion};
    while (forged.relays.size() < Words::limit) {
      forged.relays.push_back({anybody(), {anybody(), anybody()}, true});
    }
    send(to, forged);
    forged.motion.back() ^= 1U;
    send(to, forged);
    send(to, Petition{bob, chamber_[self_].record().dossier(bob).as_of});
  }

  Chamber& chamber_;
  Id self_;
  Words earlier_;
};

/// The plain reference: every carried vote, sorted, and put to the policy one by one.
Record::Dossiers record_of(std::vector<Motion> carried) {
  std::ranges::sort(carried, {}, [](const Motion& m) { return std::pair(m.time(), m.said.id); });
  Record::Dossiers dossiers;
  for (const Motion& motion : carried) {
    Dossier& dossier = dossiers[motion.subject];
    moderation::strike({}, dossier.standing, std::chrono::floor<Seconds>(motion.time()));
    dossier.as_of = motion.time();
  }
  return dossiers;
}

std::map<std::string, MemberSet> votes_of(const Chamber::Member& member) {
  std::map<std::string, MemberSet> votes;
  for (const Ruling& ruling : member.done.rulings) {
    EXPECT_TRUE(votes.emplace(ruling.motion.said.id, ruling.hats).second) << "ruled twice";
  }
  return votes;
}

class AmongLiars : public testing::TestWithParam<std::tuple<Id, unsigned>> {
 protected:
  AmongLiars() {
    while (good.count() > size - chamber.charter().tolerated()) {
      const Id id = 1 + chamber.roll(size - 1);
      good.reset(id);
      chamber.member(id).traitor = Liar(chamber, id);
    }
  }

  /// Lines come close enough for their votes to overlap, and any number of members hold each.
  void chat(int count) {
    for (int i = 0; i < count; ++i) {
      MemberSet hats;
      for (unsigned left = chamber.roll(size); left > 0; --left)
        hats.set(1 + chamber.roll(size - 1));
      const Subject author = i % 9 == 0 ? bob : Subject{"#room", std::to_string(i / 12)};
      lines.emplace_back(chamber.say(author, hats), hats & good);
      chamber.pass(Millis(chamber.roll(3) == 0 ? 0 : chamber.roll(1500)));
    }
    chamber.pass(chamber.charter().vote_length() + 401ms);
  }

  Id size = std::get<0>(GetParam());
  Chamber chamber{size, std::get<1>(GetParam())};
  MemberSet good{(2U << size) - 2};
  std::vector<std::pair<Motion, MemberSet>> lines;  // And the good members who hold each.
};

TEST_P(AmongLiars, GoodMembersAgreeAndAreFair) {
  chat(1000);
  Id witness = 1;
  while (!good[witness]) ++witness;
  const auto votes = votes_of(chamber.member(witness));

  std::vector<Motion> carried;
  int swayed = 0;
  for (const auto& [motion, holders] : lines) {
    const auto vote = votes.find(motion.said.id);
    if (vote == votes.end()) {
      ASSERT_LT(holders.count(), chamber.charter().quorum()) << "missed a repeat";
      continue;
    }
    ASSERT_TRUE(holders.any()) << "muted on bad votes alone";
    ASSERT_EQ(vote->second & good, holders);
    carried.push_back(motion);
    if (holders.count() < chamber.charter().quorum()) ++swayed;
  }
  EXPECT_GT(swayed, 0) << "the liars never tipped a vote, so this has proven little";

  const Record::Dossiers expected = record_of(carried);
  for (const Id id : chamber.charter().members()) {
    if (!good[id]) continue;
    EXPECT_EQ(votes_of(chamber.member(id)), votes);
    EXPECT_TRUE(chamber[id].record().dossiers() == expected) << "member " << id;
    EXPECT_EQ(chamber[id].record().digest(), chamber[witness].record().digest());
    EXPECT_EQ(chamber[id].minutes().count(), chamber[witness].minutes().count());
    EXPECT_EQ(chamber[witness].minutes().dissent(id).cheated, 0);
    EXPECT_EQ(chamber[witness].minutes().dissent(id).absent, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(SizesAndSeeds, AmongLiars,
                         testing::Combine(testing::Values(4, 5, 7, 9), testing::Values(1, 2)));

TEST(Vote, NoneIsHeldOnALineThatAllWouldKeep) {
  Chamber chamber(4);
  int frames = 0;
  for (const Id id : chamber.charter().members()) {
    chamber.member(id).traitor = [&](Id /*to*/, const Frame& frame) {
      frames += std::holds_alternative<Words>(frame) ? 1 : 0;
    };
  }
  chamber.say(bob, {});
  chamber.pass(5s);
  EXPECT_EQ(frames, 0);
  chamber.say(bob, set_of({1}));
  chamber.pass(5s);
  EXPECT_GT(frames, 0);
}

TEST(Vote, ASilentMemberCostsTheWholeLengthAndNoMore) {
  Chamber chamber(7);
  chamber.stop(7);
  chamber.say(bob, set_of({1, 2, 3}));
  chamber.pass(2999ms);
  EXPECT_TRUE(chamber.member(1).done.rulings.empty());
  chamber.pass(401ms);
  ASSERT_EQ(chamber.member(1).done.rulings.size(), 1);
  EXPECT_EQ(chamber[1].minutes().dissent(7).absent, 1);
  EXPECT_EQ(chamber[1].minutes().dissent(6).lenient, 1);
}

TEST(Vote, AFloodOfEarlyFramesPushesOutOnlyItsSendersOwn) {
  const Charter charter{.seats = std::vector<Seat>(4), .self = 1};
  Tally result;
  Floor floor(
      charter, [](Id /*to*/, const Frame& /*frame*/) {},
      [&](const Motion& /*motion*/, const Tally& tally, Instant /*now*/) { result = tally; });
  const Motion motion{.subject = bob, .seen = Instant(1h), .reason = moderation::Reason::repeat};
  floor.receive(2, {motion.name(), {{.leader = 2}}}, motion.seen);
  floor.receive(3, {motion.name(), {{.leader = 3}}}, motion.seen);
  for (std::size_t i = 0; i < Floor::early_limit; ++i) floor.receive(3, {}, motion.seen);
  floor.witness(motion, motion.seen);
  floor.tick(motion.seen + 2s);
  EXPECT_EQ(result.heard, set_of({1, 2}));
}

TEST(Vote, OnlyLinesThatAreUnsettledFillTheWindow) {
  const Charter charter{.seats = std::vector<Seat>(4), .self = 1};
  std::size_t decided = 0;
  Floor floor(
      charter, [](Id /*to*/, const Frame& /*frame*/) {},
      [&](const Motion& /*motion*/, const Tally& /*tally*/, Instant /*now*/) { ++decided; });
  Motion motion{.subject = bob, .seen = Instant(1h)};
  std::size_t lines = 0;
  const auto say = [&](moderation::Reason reason) {
    motion.said.id = std::to_string(++lines);
    motion.reason = reason;
    floor.witness(motion, motion.seen);
  };
  const auto repeat_and_vote = [&] {
    say(moderation::Reason::repeat);
    for (std::uint8_t sender = 2; sender <= 4; ++sender) {
      Words words{motion.name()};
      for (std::uint8_t leader = 2; leader <= 4; ++leader) {
        words.relays.push_back({leader, {leader == sender ? std::uint8_t{0} : sender}, true});
      }
      floor.receive(sender, words, motion.seen);
    }
  };
  while (lines < Floor::line_limit - 1) say(moderation::Reason::unsaid);
  repeat_and_vote();
  repeat_and_vote();
  EXPECT_EQ(decided, 2);
  say(moderation::Reason::unsaid);
  repeat_and_vote();
  EXPECT_EQ(decided, 2);
}

TEST(Vote, ThoseWhoVotedForAMuteComeFirstAndTakeItInTurns) {
  const Charter charter{.seats = std::vector<Seat>(4)};
  MemberSet firsts;
  Ruling ruling{.motion = {.subject = bob}, .hats = set_of({1, 3, 4})};
  for (auto& strikes = ruling.consequence.standing.strikes; strikes < 4; ++strikes) {
    firsts.set(ruling.succession(charter).front());
    EXPECT_EQ(ruling.succession(charter).back(), 2);
  }
  EXPECT_EQ(firsts, ruling.hats);
}

}  // namespace
}  // namespace unsaid::council
