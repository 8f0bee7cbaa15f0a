// How the record is kept alike: catching up, and pardons.

#include <gtest/gtest.h>

#include "chamber.h"

namespace unsaid::council {
namespace {

using namespace std::chrono_literals;

class CouncilOfFour : public testing::Test {
 protected:
  /// Gives bob a strike, and waits out any mute that a test earns him.
  void strike() {
    chamber.say(bob, set_of({1, 2, 3, 4}));
    chamber.pass(70s);
  }

  std::uint32_t strikes_at(Id id) { return chamber[id].record().dossier(bob).standing.strikes; }

  void expect_strikes(std::uint32_t strikes, std::initializer_list<Id> members = {1, 2, 3, 4}) {
    for (const Id id : members) {
      EXPECT_EQ(strikes_at(id), strikes) << "member " << id;
      EXPECT_EQ(chamber[id].record().digest(), chamber[*members.begin()].record().digest());
    }
  }

  void falsify_pages(Id id, const std::function<void(Page&)>& falsify) {
    chamber.member(id).traitor = [this, id, falsify](Id to, Frame frame) {
      if (auto* const page = std::get_if<Page>(&frame)) falsify(*page);
      chamber.send(id, to, encode_frame(frame));
    };
  }

  Chamber chamber{4};
};

TEST_F(CouncilOfFour, TheRecordOutlastsARestartOfAll) {
  strike();
  for (const Id id : {1U, 2U, 3U, 4U}) chamber.stop(id);
  for (const Id id : {1U, 2U, 3U, 4U}) chamber.start(id);
  expect_strikes(1);
}

TEST_F(CouncilOfFour, AnEarlierLineThatIsDecidedLaterTakesTheStrike) {
  const Terms terms{.policies = {{"#room", {}}}};
  Record record(terms, 4s, *store::make_memory_ledger());
  const auto line_at = [](Millis time) {
    return Motion{.subject = bob, .said = {.server_time = irc::Date(1000h + time)}};
  };
  EXPECT_EQ(record.add(line_at(1500ms), Instant()).sanction.duration, 4s);
  record.tick(Instant(2s));
  EXPECT_EQ(record.add(line_at(0ms), Instant(2s)).sanction.duration, 4s);
  EXPECT_TRUE(record.dossier(bob) ==
              (Dossier{{1, 0, 16s, Time(1000h + 4s)}, irc::Date(1000h + 1500ms)}));
}

TEST_F(CouncilOfFour, AMemberThatWasAwayCatchesUpOnStrikesAndMutes) {
  chamber.stop(4);
  strike();
  strike();
  chamber.member(1).mutes = {{"*!bob@host", "two", "bob", false, 60s}};
  chamber.member(2).mutes = {{"*!bob@host", "two", "bob", false, 61s}};
  chamber.member(3).mutes = {{"*!bob@host", "two", "bob", false, 9999s},
                             {"*!*@*", "two", "bob", false, 60s},
                             {"*!*@*", "two", "bob", false, 60s}};
  chamber.start(4);
  chamber.pass(5s);
  expect_strikes(2);
  ASSERT_FALSE(chamber.member(4).done.running.empty());
  for (const auto& [subject, mute] : chamber.member(4).done.running) {
    EXPECT_EQ(mute.mask, "*!bob@host");
    EXPECT_TRUE(mute.left >= 58s && mute.left <= 60s) << mute.left.count();
  }
}

TEST_F(CouncilOfFour, OneThatMissedAnEarlierStrikeButNotTheLatestIsPutRight) {
  strike();
  strike();
  Dossier behind = chamber[4].record().dossier(bob);
  behind.standing.strikes = 1;
  chamber[4].record().replace(bob, behind);
  chamber.pass(10s);
  expect_strikes(2);
}

TEST_F(CouncilOfFour, ALiarCanNeitherPlantStrikesNorHoldUpALongRecord) {
  chamber.stop(4);
  for (int i = 0; i < 1000; ++i) {
    const Dossier dossier{{.strikes = 1}, chamber.date()};
    for (const Id id : {1U, 2U})
      chamber[id].record().replace({"#room", std::to_string(i)}, dossier);
  }
  std::string stalling = "!";
  falsify_pages(3, [&](Page& page) {
    page.items = {{{"#room", stalling += "!"}, {{.strikes = 9}, chamber.date()}}};
    page.last = false;
  });
  chamber.start(4);
  chamber.pass(15s);
  EXPECT_EQ(chamber[4].record().dossiers().size(), 1000);
  EXPECT_TRUE(chamber[4].record().dossiers() == chamber[1].record().dossiers());
}

TEST_F(CouncilOfFour, ALiarAndAMemberWhoIsBehindCannotUndoAStrike) {
  strike();
  const Dossier old = chamber[1].record().dossier(bob);
  strike();
  for (const Id id : {3U, 4U}) falsify_pages(id, [&](Page& page) { page.items = {{bob, old}}; });
  chamber[1].catch_up();
  chamber.pass(10s);
  EXPECT_EQ(strikes_at(1), 2);
}

TEST_F(CouncilOfFour, APardonTakesTwoOperatorsAndHoldsForAll) {
  strike();
  for (int i = 0; i < 3; ++i) chamber[1].petition(bob, chamber.now());
  chamber.pass(5s);
  expect_strikes(1);
  EXPECT_EQ(chamber[3].petitions().support(bob), 1);

  chamber.stop(4);
  chamber[2].petition(bob, chamber.now());
  chamber.pass(5s);
  EXPECT_EQ(chamber.member(3).done.pardons.size(), 1);
  chamber.start(4);
  chamber.pass(5s);
  expect_strikes(0);
  EXPECT_EQ(chamber.member(4).done.pardons.size(), 1);
  strike();
  expect_strikes(1);
}

TEST_F(CouncilOfFour, ALiarWhoPetitionsOneMemberOnlyCannotSplitThem) {
  strike();
  chamber.member(4).traitor = [](Id /*to*/, const Frame& /*frame*/) {};
  chamber[1].petition(bob, chamber.now());
  chamber.send(4, 2, encode_frame(Petition{bob, chamber[1].record().dossier(bob).as_of}));
  chamber.pass(3s);
  expect_strikes(0, {1, 2, 3});
}

TEST_F(CouncilOfFour, APetitionEndsWithANewStrikeOrAfterAnHour) {
  strike();
  chamber[1].petition(bob, chamber.now());
  strike();
  chamber[2].petition(bob, chamber.now());
  chamber.pass(61min);
  chamber[3].petition(bob, chamber.now());
  chamber.pass(5s);
  expect_strikes(2);
}

}  // namespace
}  // namespace unsaid::council
