// What a member demands of the others before it listens to them.

#include <gmock/gmock.h>

#include "chamber.h"

namespace unsaid::council {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;

TEST(Link, AMemberWithOtherTermsIsRefusedWithTheReasonUntilTheyMatch) {
  Chamber chamber(4);
  const Terms usual = chamber.member(4).terms;
  Terms other = usual;
  other.policies["#room"].raid_lock = 1s;
  const auto refusal_of = [&](const Terms& terms) {
    chamber[4].set_terms(terms);
    chamber.pass(3s);
    return chamber[1].link(4).describe();
  };
  EXPECT_EQ(refusal_of({Rules::strict, usual.policies}), "refused: it has different rules");
  EXPECT_EQ(refusal_of({.policies = {{"#hall", {}}}}), "refused: it has different channels");
  EXPECT_EQ(refusal_of(other), "refused: it has a different policy");
  EXPECT_THAT(chamber.member(4).done.log,
              Contains("council: member 1 at host:1 is refused: it has a different policy"));
  EXPECT_FALSE(chamber[4].is_sound());

  chamber.say(bob, set_of({1, 4}));
  chamber.pass(3s);
  EXPECT_TRUE(chamber.member(1).done.rulings.empty());
  EXPECT_EQ(refusal_of(usual), "linked");
}

TEST(Link, TheRoundAndTheKeysAreSealedButNotTheAddresses) {
  const Charter charter{.seats = std::vector<Seat>(4)};
  const auto differs = [&](const std::function<void(Charter&)>& change) {
    Charter changed = charter;
    change(changed);
    return Seal::of(charter, {}).difference_from(Seal::of(changed, {})).has_value();
  };
  EXPECT_TRUE(differs([](Charter& other) { other.round = 2s; }));
  EXPECT_TRUE(differs([](Charter& other) { other.seats[3].public_key[31] = 1; }));
  EXPECT_FALSE(differs([](Charter& other) { other.seats[3].host = "tunnel"; }));
}

std::string fate_of(const std::string& bytes, int times = 1) {
  Chamber chamber(4);
  for (int i = 0; i < times; ++i) chamber[1].receive(2, bytes, chamber.now());
  const bool hung_up = chamber[1].take_mail().hang_up[2];
  EXPECT_EQ(hung_up, !chamber[1].linked()[2]);
  return chamber[1].link(2).describe();
}

TEST(Link, IsDroppedPastALimit) {
  const std::string largest = encode_frame(Ask{1, {"", std::string(frame_limit - 13, 'x')}});
  ASSERT_EQ(largest.size(), frame_header_size + frame_limit);
  EXPECT_EQ(fate_of(largest, 120), "linked");
  EXPECT_THAT(fate_of(largest, 130), HasSubstr("more than 8 MiB in a second"));
  EXPECT_THAT(fate_of(std::string("\1\0\1\0", 4)), HasSubstr("more than 64 KiB"));
  EXPECT_THAT(fate_of(std::string("\1\0\0\0\7", 5)), HasSubstr("malformed"));
}

TEST(Link, IsDroppedAfterSilence) {
  Chamber chamber(4);
  chamber.member(2).traitor = [](Id /*to*/, const Frame& /*frame*/) {};
  chamber.pass(12s);
  EXPECT_TRUE(chamber[1].linked()[2]);
  chamber.pass(6s);
  EXPECT_EQ(chamber[1].link(2).describe(), "not linked: it has gone silent");
}

TEST(Link, AnswersOnlySoManyRequestsForPages) {
  Chamber chamber(4);
  for (int i = 0; i < 1000; ++i) chamber[1].receive(2, encode_frame(Ask{}), chamber.now());
  EXPECT_EQ(chamber[1].take_mail().bytes[2].size(), 40 * encode_frame(Page{}).size());
}

TEST(Identity, IsProvenOnceByTheRightMemberOnly) {
  const Charter first{.seats = std::vector<Seat>(4), .self = 1};
  const Charter second{.seats = first.seats, .self = 2};
  Identities verifier(first, {1});
  Identities prover(second, {2});
  const auto answer = [&](Id to, Id challenged, Seconds time) {
    return prover.answer(to, verifier.challenge(challenged).value_or(Digest()), Instant(time))
        .value_or("none");
  };

  // Member 3 hands its challenge on, to pass member 2 off as itself.
  verifier.prove("two", answer(3, 3, 0s));
  EXPECT_EQ(verifier.nick(3), "");

  const std::string proof = answer(1, 2, 0s);
  EXPECT_EQ(answer(1, 2, 4s), "none");
  verifier.prove("two", proof);
  verifier.prove("friend", proof);
  EXPECT_EQ(verifier.nick(2), "two");
  verifier.revoke(2);
  verifier.prove("friend", proof);
  EXPECT_EQ(verifier.nick(2), "");
}

}  // namespace
}  // namespace unsaid::council
