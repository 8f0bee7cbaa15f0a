#include <gmock/gmock.h>

#include "unsaid/agreement.h"

namespace unsaid::agreement {
namespace {

using namespace std::chrono_literals;
using enum Word;
using enum Fault::Kind;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Member::Time zero{1h};

std::vector<Message> sent_by(Member& member) {
  std::vector<Message> messages;
  while (std::optional<Message> message = member.next_message()) messages.push_back(*message);
  return messages;
}

/// Member 2 of 4, led by member 1.
Member second_of_four() {
  Member member({.members = 4, .tolerated = 1, .self = 2});
  member.start(zero);
  return member;
}

TEST(Member, TheLeaderTellsEveryoneAndTakesItsOwnWord) {
  Member leader({.members = 3, .tolerated = 1, .leader = 2, .self = 2, .word = hat});
  EXPECT_THAT(sent_by(leader), IsEmpty());
  leader.start(zero);
  EXPECT_THAT(sent_by(leader), ElementsAre(Message{1, {}, hat}, Message{3, {}, hat}));
  leader.receive(3, {2, {3}, cat}, zero);
  EXPECT_EQ(leader.decision(), hat);
  EXPECT_THAT(leader.faults(), ElementsAre(Fault{3, forged, 1}));
}

TEST(Member, MovesOnOnceARoundIsInWithoutMovingLaterDeadlines) {
  Member member = second_of_four();
  EXPECT_EQ(member.deadline(), zero + 1s);
  EXPECT_THAT(sent_by(member), IsEmpty());

  member.receive(1, {2, {}, cat}, zero + 10ms);
  EXPECT_THAT(sent_by(member), ElementsAre(Message{3, {2}, cat}, Message{4, {2}, cat}));
  EXPECT_EQ(member.deadline(), zero + 2s);

  member.receive(4, {2, {4}, hat}, zero + 20ms);
  EXPECT_EQ(member.decision(), std::nullopt);
  member.receive(3, {2, {3}, hat}, zero + 30ms);
  EXPECT_EQ(member.decision(), hat);
  EXPECT_EQ(member.deadline(), std::nullopt);
  EXPECT_THAT(member.faults(), IsEmpty());
}

TEST(Member, SilenceCountsAsCatAtTheDeadlineAndALateWordChangesNothing) {
  Member member = second_of_four();
  member.advance(zero + 1s - 1ns);
  EXPECT_THAT(sent_by(member), IsEmpty());

  member.receive(1, {2, {}, hat}, zero + 1s);
  EXPECT_THAT(sent_by(member), ElementsAre(Message{3, {2}, cat}, Message{4, {2}, cat}));
  member.receive(3, {2, {3}, hat}, zero + 1s);
  member.advance(zero + 2s);
  EXPECT_EQ(member.decision(), cat);
  EXPECT_THAT(member.faults(),
              ElementsAre(Fault{1, silent, 1}, Fault{1, late, 1}, Fault{4, silent, 1}));
}

TEST(Member, TheFirstWordOnAPathStands) {
  Member member = second_of_four();
  member.receive(1, {2, {}, hat}, zero);
  for (const Word word : {hat, hat, cat, cat}) member.receive(3, {2, {3}, word}, zero);
  member.receive(4, {2, {4}, cat}, zero);
  EXPECT_EQ(member.decision(), hat);
  EXPECT_THAT(member.faults(), ElementsAre(Fault{3, repeated, 1}, Fault{3, contradicted, 2}));
}

TEST(Member, APathMustBeOneThatItsSenderCouldHaveHad) {
  Member member({.members = 7, .tolerated = 2, .self = 2});
  const std::vector<std::vector<Id>> paths{{},     {4},    {3, 4}, {3, 3},   {1, 3},
                                           {2, 3}, {0, 3}, {8, 3}, {5, 4, 3}};
  for (const std::vector<Id>& path : paths) member.receive(3, {2, path, hat}, zero);
  member.receive(3, {4, {3}, hat}, zero);
  member.receive(3, {2, {4, 3}, hat}, zero);
  EXPECT_THAT(member.faults(), ElementsAre(Fault{3, forged, paths.size() + 1}));

  for (const Id sender : {0U, 2U, 8U}) {
    EXPECT_THROW(member.receive(sender, {2, {}, hat}, zero), std::invalid_argument);
  }
}

TEST(Member, EarlyMessagesWaitThroughAFloodUntilTheStart) {
  Member member({.members = 4, .tolerated = 1, .self = 2});
  member.receive(3, {2, {3}, hat}, zero - 5s);
  for (Id i = 0; i < 10'000; ++i) member.receive(4, {2, {4 + i % 2}, cat}, zero - 4s);
  member.receive(1, {2, {}, hat}, zero - 3s);
  EXPECT_THAT(sent_by(member), IsEmpty());
  EXPECT_EQ(member.deadline(), std::nullopt);

  member.start(zero);
  EXPECT_EQ(member.decision(), hat);
  EXPECT_THAT(sent_by(member), ElementsAre(Message{3, {2}, hat}, Message{4, {2}, hat}));
  EXPECT_THAT(member.faults(), ElementsAre(Fault{4, repeated, 4'999}, Fault{4, forged, 5'000}));
}

TEST(Member, StatesItsCostTruly) {
  const agreement::Setup setup{.members = 7, .tolerated = 2, .leader = 5, .self = 3};
  const Cost cost = cost_of(setup);
  Member member(setup);
  member.start(zero);
  member.advance(zero + cost.rounds * 1s - 1ns);
  EXPECT_EQ(member.decision(), std::nullopt);
  member.advance(zero + cost.rounds * 1s);
  EXPECT_EQ(member.decision(), cat);

  std::uint64_t missed = 0;
  for (const Fault& fault : member.faults()) missed += fault.count;
  EXPECT_EQ(cost.messages_in, missed);
  EXPECT_EQ(cost.messages_out, sent_by(member).size());
}

TEST(Member, RefusesARunPastItsLimit) {
  agreement::Setup setup{.members = 10, .tolerated = 3, .self = 2};
  setup.byte_limit = cost_of(setup).bytes;
  EXPECT_NO_THROW(Member{setup});
  --setup.byte_limit;
  EXPECT_THROW(Member{setup}, std::length_error);

  EXPECT_THROW(Member({.members = 100, .tolerated = 7, .self = 2}), std::length_error);
  setup = {.members = 100, .tolerated = 33, .self = 2, .byte_limit = UINT64_MAX};
  EXPECT_EQ(cost_of(setup).bytes, UINT64_MAX);
  EXPECT_THROW(Member{setup}, std::length_error);
}

TEST(Member, RefusesASetupOutOfRange) {
  EXPECT_THROW(Member({.members = 1, .self = 1}), std::invalid_argument);
  EXPECT_THROW(Member({.members = 4, .self = 5}), std::invalid_argument);
  EXPECT_THROW(Member({.members = 4, .leader = 0, .self = 1}), std::invalid_argument);
  EXPECT_THROW(Member({.members = 4, .self = 1, .round_length = 0s}), std::invalid_argument);
}

}  // namespace
}  // namespace unsaid::agreement
