#include <csignal>
#include <deque>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "running_bot.h"

namespace unsaid::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Has bob repeat a line of ann's, and returns the MODE that ann then sees.
std::string offend(ModeratedRoom& room) {
  room.ann.say("#room", "A line to repeat");
  room.bob.say("#room", "ann: a line to repeat!");
  return room.ann.expect("MODE #room +b");
}

class OnEachServer : public testing::TestWithParam<std::string> {};

TEST_P(OnEachServer, ARepeatIsMutedAndExplained) {
  ModeratedRoom room({GetParam()});
  const std::string mask = GetParam() == "ngircd" ? " *!~bob@" : "m:*!bob@";
  EXPECT_THAT(offend(room), testing::EndsWith(mask + room.bob.host()));
  room.bob.expect("NOTICE bob :You are muted in #room for 1h: that line has been said before.");
  EXPECT_FALSE(room.bob.say("#room", "Something new"));

  room.bob.send("NICK rob\r\nPRIVMSG guard :strikes");
  EXPECT_THAT(room.bob.expect("in #room: "), HasSubstr("1 strike; muted"));
  room.ann.send("PRIVMSG guard :unmute #room bob@nowhere");
  room.ann.expect("the bot has not muted");
  room.ann.send("PRIVMSG guard :unmute #room " + std::string(GetParam() == "ngircd" ? "~" : "") +
                "bob@" + room.bob.host());
  room.ann.expect("MODE #room -b");
  EXPECT_TRUE(room.bob.say("#room", "Something newer"));
}

TEST(OnInspircd, AChangeOfNicknameInTheSameBreathIsNoEscape) {
  ModeratedRoom room({"inspircd"});
  room.ann.say("#room", "A line to repeat");
  room.bob.send("PRIVMSG #room :A line to repeat\r\nNICK rob");
  EXPECT_THAT(room.ann.expect("MODE #room +b"), HasSubstr("m:*!bob@"));
}

TEST_P(OnEachServer, AMuteEndsByItselfAtTheUsualPace) {
  ModeratedRoom room({GetParam()}, "");
  offend(room);
  room.ann.expect("MODE #room -b");
  EXPECT_TRUE(room.bob.say("#room", "Free again"));
}

TEST_P(OnEachServer, AfterAKillInMidMuteItLiftsItsOwnMuteOnly) {
  ModeratedRoom room({GetParam()}, "bot.burst = 1000");
  room.ann.send("MODE #room +b m:*!*@elsewhere");
  room.ann.expect("elsewhere");
  offend(room);
  room.bot.kill();
  room.ann.expect(" QUIT ");
  room.bot.start();
  room.bot.receive_ops(room.ann);
  wait_until([&] { return room.bob.say("#room", "Am I free?"); }, [&] { return room.bot.log(); });
  room.ann.send("MODE #room +b");
  EXPECT_THAT(room.ann.expect(" 367 "), HasSubstr("elsewhere"));
}

TEST_P(OnEachServer, ItComesBackWithItsHistoryAfterTheServerRestarts) {
  ModeratedRoom room({GetParam()});
  room.bob.say("#room", "Said before the restart");
  room.bot.await_status(R"("lines":1)");
  room.server.restart();
  room.bot.await_log("trying again in 1s");
  room.bot.await_status(R"("ready":true)");  // It is first in the channel, and so its op.
  IrcUser cat(room.server.port(), "cat");
  cat.join("#room");
  cat.say("#room", "said before the restart");
  EXPECT_THAT(cat.expect("MODE #room +b"), HasSubstr(cat.host()));
}

TEST_P(OnEachServer, ItTakesBackItsNicknameRejoinsAfterAKickAndLeavesCleanly) {
  const IrcServer server({GetParam()});
  IrcUser squatter(server.port(), "guard");
  squatter.join("#room");
  RunningBot bot({room_url(server.port())});
  EXPECT_THAT(squatter.expect(" JOIN "), testing::StartsWith(":guard_!"));
  squatter.send("NICK ann");
  EXPECT_THAT(squatter.expect(":guard_!"), HasSubstr("NICK"));
  squatter.send("KICK #room guard");
  EXPECT_THAT(squatter.expect(" JOIN "), testing::StartsWith(":guard!"));
  bot.process().signal(SIGTERM);
  EXPECT_THAT(squatter.expect(" QUIT "), HasSubstr("Stopped"));
  EXPECT_EQ(bot.process().wait().status, 0);
}

INSTANTIATE_TEST_SUITE_P(, OnEachServer, testing::Values("ngircd", "inspircd"),
                         [](const auto& each) { return each.param; });

TEST(OnInspircd, ReplayedHistoryGetsNoVerdict) {
  ModeratedRoom room({"inspircd"});
  room.ann.send("MODE #room +H 10:1h");
  room.ann.sync();
  room.bob.say("#room", "Said only once");
  room.bot.await_status(R"("lines":1)");
  room.bot.kill();
  room.ann.expect(" QUIT ");
  room.bot.start();
  room.bot.receive_ops(room.ann);
  room.bot.await_status(R"("lines":0)");

  IrcUser witness(room.server.port(), "witness");
  witness.join("#room");
  EXPECT_THAT(witness.sync(), HasSubstr("Said only once"));
}

TEST(OnInspircd, AFullListIsReportedAndTheMuteComesOnceThereIsRoom) {
  ModeratedRoom room({"inspircd", R"(<maxlist chan="*" limit="1">)"});
  room.ann.send("MODE #room +b *!*@elsewhere");
  room.ann.say("#room", "again");
  room.bob.say("#room", "again");
  room.ann.expect("NOTICE @#room :#room: the ban list is full");
  room.ann.send("MODE #room -b *!*@elsewhere");
  EXPECT_THAT(room.ann.expect("MODE #room +b"), HasSubstr(room.bob.host()));
}

TEST(OnInspircd, ARaidDoesNotGetItThrownOffForFlooding) {
  // A public network's limit for the bot, but with a disconnection as the penalty.
  const std::string limit = R"(<connect name="strict" allow="127.0.0.1" resolvehostnames="no"
                                        fakelag="no" threshold="10" commandrate="1000">)";
  ModeratedRoom room({"inspircd", limit}, "first_mute = '1h'\nraid_lock = '1h'");
  room.ann.say("#room", "again");
  std::deque<IrcUser> raiders;
  for (int i = 0; i < 40; ++i) raiders.emplace_back(room.server.port(), fmt::format("raider{}", i));
  for (IrcUser& raider : raiders) raider.join("#room");
  for (IrcUser& raider : raiders) raider.send("PRIVMSG #room :again");
  room.bot.await_status(R"("blocked":40)");
  room.bot.await_status(R"("mask":"+m")");
  wait_until([&] { return room.bot.console("status").out.find("waiting") == std::string::npos; },
             [&] { return room.bot.log(); });
  EXPECT_FALSE(room.bob.say("#room", "The channel is locked"));
  EXPECT_THAT(room.bot.log(), Not(HasSubstr("trying again")));
}

TEST(OnNgircd, SighupReloadsAndADryRunPunishesNobody) {
  ModeratedRoom room({"ngircd"}, "bot.dry_run = true");
  room.bob.say("#room", "again");
  room.bob.say("#room", "again");
  room.bot.await_log("would be muted for 4s");
  EXPECT_TRUE(room.bob.say("#room", "still here"));

  room.bot.folder().write("settings.toml", "min_length = 9");
  room.bot.process().signal(SIGHUP);
  room.bot.await_log("cannot reload: a change of 'dry_run' needs a restart");
  room.bot.folder().write("settings.toml", "min_length = 9\nbot.dry_run = true");
  room.bot.process().signal(SIGHUP);
  room.bot.await_log("SIGHUP reloaded the settings");
  EXPECT_EQ(room.bot.console("check #room again").out, "keep (short): again\n");
}

}  // namespace
}  // namespace unsaid::test
