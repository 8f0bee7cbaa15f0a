// One Redis, and what can go wrong with it.

#include <array>

#include <gmock/gmock.h>

#include "lossy_link.h"
#include "place.h"
#include "store/redis/check.h"
#include "text/input_error.h"

namespace unsaid::store {
namespace {

using namespace std::chrono_literals;
using enum Verdict;
using testing::HasSubstr;
using testing::ThrowsMessage;

class OnRedis : public testing::Test {
 protected:
  Verdict say(std::uint64_t text) const {
    return record(*store->history("#a", {}), line(text, text));
  }

  void expect_failure(std::uint64_t text, const std::string& cause) const {
    EXPECT_THAT([&] { say(text); },
                ThrowsMessage<StoreError>(AllOf(HasSubstr(server.url()), HasSubstr(cause))));
  }

  void expect_refused(Rules rules, const std::string& cause) const {
    EXPECT_THAT([&] { open_store(server.url(), rules); },
                ThrowsMessage<text::InputError>(HasSubstr(cause)));
  }

  std::uint64_t fingerprints() const {
    return redis::check_store(redis::parse_address(server.url())).fingerprints.at("#a");
  }

  test::RedisServer server;
  std::unique_ptr<Store> store = open_store(server.url(), Rules::chat);
};

TEST_F(OnRedis, ALostReplyChangesNoOutcome) {
  test::LossyLink link(server.port());
  const auto remote = open_store(link.url(), Rules::chat);
  const auto history = remote->history("#a", {});
  record(*history, line(1, 1));

  link.lose_reply_to("record");
  std::array<Verdict, 3> verdicts{};
  history->record(std::array{line(2, 2), line(1, 1), line(3, 4)}, verdicts);
  EXPECT_THAT(verdicts, testing::ElementsAre(keep, block, keep));

  link.lose_reply_to("settle");
  remote->update_standing("#a", "ann", [](moderation::Standing& ann) { ++ann.strikes; });
  EXPECT_EQ(store->standing("#a", "ann").strikes, 1);

  link.lose_reply_to("forget");
  EXPECT_TRUE(history->forget(line(2, 2)));
  link.lose_reply_to("SADD");
  EXPECT_TRUE(remote->ledger().set_override("#a", Override::allow, "hi", true));

  link.lose_reply_to("EVAL");
  for (int i = 0; i < 2; ++i) remote->ledger().append({Time(1s), "#a", "ann", "paused"});
  EXPECT_EQ(store->ledger().actions("", 10).size(), 2);
  EXPECT_EQ(link.losses(), 5);
}

TEST_F(OnRedis, ACallThatWasGivenUpDoesNotRunLater) {
  say(1);
  store->set_patience(1s);
  server.freeze();
  expect_failure(2, "does not answer");
  // If this waited for the server, it would take minutes.
  store->set_patience(100s);
  for (int i = 0; i < 100; ++i) expect_failure(2, "does not answer");

  server.thaw();
  server.await({"INFO", "errorstats"}, "errorstat_LATE");
  EXPECT_EQ(once_it_works([&] { return say(2); }), keep);
  EXPECT_EQ(say(1), block);
}

TEST_F(OnRedis, GoesOnAfterLosingItsConnectionOrItsScript) {
  EXPECT_EQ(say(1), keep);
  server.ask({"CLIENT", "KILL", "TYPE", "normal"});
  EXPECT_EQ(say(2), keep);
  server.ask({"SCRIPT", "FLUSH"});
  EXPECT_EQ(say(1), block);
}

TEST_F(OnRedis, PutsItsSecretBackInAServerThatLostAll) {
  say(1);
  server.kill();
  expect_failure(2, "Connection refused");
  server.start();
  EXPECT_EQ(say(1), keep);
  EXPECT_EQ(open_store(server.url(), Rules::chat)->secret(), store->secret());
}

TEST_F(OnRedis, NeverMixesTheLinesOfTwoSecrets) {
  say(1);
  server.ask({"FLUSHALL"});
  const auto newer = open_store(server.url(), Rules::chat);
  expect_failure(2, "made anew");
  EXPECT_EQ(record(*newer->history("#a", {}), line(2, 2)), keep);
  expect_failure(3, "made anew");

  server.ask({"DEL", "unsaid:store"});
  store = open_store(server.url(), Rules::chat);
  expect_failure(2, "unsaid:channel:#a was filled under another secret");
}

TEST_F(OnRedis, SaysWhenTheServerIsFullOrAReplica) {
  say(1);
  server.ask({"CONFIG", "SET", "maxmemory", "1"});
  expect_failure(2, "OOM");
  server.ask({"CONFIG", "SET", "maxmemory", "0"});
  const test::ReservedPort master;
  server.ask({"REPLICAOF", "127.0.0.1", std::to_string(master.number())});
  expect_failure(2, "READONLY");
  server.ask({"REPLICAOF", "NO", "ONE"});
  EXPECT_EQ(say(2), keep);
}

TEST_F(OnRedis, RefusesOtherRulesNewerVersionsAndOthersKeys) {
  expect_refused(Rules::strict, "Give --rules chat");
  server.ask({"HSET", "unsaid:store", "rules_version", "99"});
  expect_refused(Rules::chat, "newer unsaid (rules version 99");
  server.ask({"HSET", "unsaid:store", "format", "99"});
  expect_refused(Rules::chat, "newer unsaid (format version 99");
  server.ask({"SET", "unsaid:store", "theirs"});
  expect_refused(Rules::chat, "is not unsaid's");
  EXPECT_EQ(server.ask({"GET", "unsaid:store"}), "theirs");
}

TEST_F(OnRedis, KeepsPrefixesAndDatabasesApart) {
  say(1);
  for (const char* other : {"?prefix=other", "/1"}) {
    store = open_store(server.url() + other, Rules::strict);
    EXPECT_EQ(say(1), keep);
  }
}

TEST_F(OnRedis, SweepsExpiredLinesOnly) {
  const auto history = store->history("#a", 100s);
  std::vector<Sighting> sightings(10'000);
  for (std::uint64_t i = 0; i < sightings.size(); ++i) {
    sightings[i] = {line(i, i).as_said, Time(i < 300 ? 51s : 50s)};
  }
  history->add(sightings);
  store->set_standing("#a", "ann", {.strikes = 1});
  while (!history->sweep(Time(150s))) {
  }
  EXPECT_EQ(fingerprints(), 300);
  EXPECT_EQ(store->standing("#a", "ann").strikes, 1);
}

TEST_F(OnRedis, FreesReceiptsAndRepliesWhenTheirTimeIsUpAndThenTheChannel) {
  const auto submit = [&](std::uint64_t ticket, Seconds window) {
    Submission one{.channel = "#a", .line = line(1, 1), .ticket = line(ticket, 0).as_said};
    one.retry_window = window;
    store->desk().record(std::array{&one});
    return one.verdict;
  };
  const auto count = [&](const std::string& pattern) {
    return server.ask(
        {"EVAL", "return #redis.call('HSCAN', KEYS[1], 0, 'MATCH', ARGV[1], 'COUNT', 999)[2] / 2",
         "1", "unsaid:channel:#a", pattern});
  };
  const std::string pass_an_hour = R"(
    local all = redis.call('HGETALL', KEYS[1])
    for i = 1, #all, 2 do
      local value = all[i + 1]
      if all[i]:match('^[rc]') then value = value:gsub('^%d+', function(t) return t - 3600 end) end
      if all[i]:match('^q') then
        local due, fields = cmsgpack.unpack(value)
        value = cmsgpack.pack(due - 3600, fields)
      end
      redis.call('HSET', KEYS[1], all[i], value)
    end)";

  for (std::uint64_t ticket = 1; ticket <= 20; ++ticket) submit(ticket, 600s);
  store = open_store(server.url(), Rules::chat);
  EXPECT_EQ(submit(1, 600s), keep);
  EXPECT_EQ(count("r*") + " " + count("c*"), "20 2");
  server.ask({"EVAL", pass_an_hour, "1", "unsaid:channel:#a"});
  for (std::uint64_t ticket = 21; ticket <= 32; ++ticket) submit(ticket, 600s);
  EXPECT_EQ(count("r*") + " " + count("c*") + " " + count("q*"), "12 1 12");

  // Nobody writes to the channel any more.
  store->history("#a", {})->forget(line(1, 1));
  store->set_standing("#a", "ann", {.pardoned_at = Time(1s)});
  server.ask({"EVAL", pass_an_hour, "1", "unsaid:channel:#a"});
  while (store->sweep(Time())) {
  }
  EXPECT_EQ(server.ask({"KEYS", "*"}), "unsaid:store");
}

// Every later version must pass this as it is.
TEST_F(OnRedis, OpensAStoreOfFormatOne) {
  const std::string secret(32, 's');
  const std::string form = "lAAAAAAAABBBBBBBB";
  server.ask({"HSET", "old:store", "format", "1", "rules", "chat", "rules_version", "1", "secret",
              secret});
  server.ask({"HSET", "old:channel:#a", "stamp", "ed2c6e3cb69f9e5b", form, "1000", "pann",
              "3 1 64 1000", "rAAAAAAAABBBBBBBB", "9999999999 2000 bdone"});
  server.ask({"HSET", "old:mutes", "2:#a,5:*!a@h,", "3:a@h,1:6,3:ann,5:guard,1:1,1:0,"});
  server.ask({"SADD", "old:allow:#a", "good morning"});
  server.ask({"HSET", "old:dossiers:#a", "ann", "11:3 1 64 1000,2:77,"});
  server.ask({"LPUSH", "old:actions", "1:5,2:#a,3:ann,6:paused,1:x,"});

  store = open_store(server.url() + "?prefix=old", Rules::chat);
  const Fingerprint known{0x4141414141414141, 0x4242424242424242};
  const moderation::Standing standing{3, 1, 64s, Time(1000s)};
  Submission ann{"#a", 10s, nullptr, "ann", {known, known, Time(1009s)}, known, 1s, true};
  store->desk().look_up(std::array{&ann});
  EXPECT_TRUE(ann.verdict == block && ann.standing == standing);
  EXPECT_TRUE(ann.receipt == (Receipt{block, "done"}));
  EXPECT_TRUE(store->mutes().at(0) == (Mute{"#a", "*!a@h", "a@h", Time(6s), "ann", "guard", true}));
  EXPECT_EQ(store->ledger().overrides("#a", Override::allow).at(0), "good morning");
  EXPECT_TRUE(store->ledger().dossiers("#a").at(0) ==
              (Dossier{"ann", standing, decltype(Dossier::as_of)(77ms)}));
  EXPECT_TRUE(store->ledger().actions("#a", 1).at(0) == (Action{Time(5s), "#a", "ann", "paused"}));
}

}  // namespace
}  // namespace unsaid::store
