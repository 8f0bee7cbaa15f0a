// Edits and pardons, which must hold in every kind of store and between the servers that share it.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "http/service.h"
#include "support/files.h"
#include "support/redis_server.h"

namespace unsaid::test {
namespace {

using namespace std::chrono_literals;

class EveryStore : public testing::TestWithParam<std::string> {
 protected:
  static constexpr const char* kept = "keep new none 0 0";
  static constexpr const char* struck = "block repeat mute 1 4";

  /// A new server, with its own connection unless the store is in memory.
  Service& start(std::string_view toml = "") {
    if (GetParam() == "redis" && !redis_) redis_.emplace();
    if (GetParam() != "memory" || stores_.empty()) {
      const std::string local = GetParam() == "memory" ? "memory" : scratch_.path("store.db");
      stores_.push_back(store::open_store(redis_ ? redis_->url() : local, Rules::chat));
    }
    return *services_.emplace_back(std::make_unique<Service>(toml, *stores_.back()));
  }

  static std::string say(Service& service, std::string_view author, std::string_view text,
                         std::string_view id, const std::string& route = "/v1/check") {
    return service.ask(route, fmt::format(R"({{"channel":"#room","author":"{}","text":"{}",)"
                                          R"("id":"{}","nicks":["bo","cy","<@7>"]}})",
                                          author, text, id));
  }

 private:
  Scratch scratch_;
  std::optional<RedisServer> redis_;
  std::vector<std::unique_ptr<store::Store>> stores_;
  std::vector<std::unique_ptr<Service>> services_;
};

TEST_P(EveryStore, AnEditIsNoRepeatOfItsOwnTextHoweverLateAndWherever) {
  Service& first = start();
  EXPECT_EQ(say(first, "ana", "try the other cable", "1"), kept);
  EXPECT_EQ(say(first, "ana", "bo: try the other cable", "1"), kept);
  EXPECT_EQ(say(first, "ana", "something else", "1"), kept);
  EXPECT_EQ(say(first, "di", "cy: try the other cable", "2"), struck);

  Service& later = start();
  later.now += 24h * 400;
  EXPECT_EQ(say(later, "ana", "try the other cable <@7>", "1", "/v1/peek"), kept);
  for (const char* text : {"Try the other cable.", "cy: try the other cable",
                           "try the other cable <@7>", "bo, something else"}) {
    EXPECT_EQ(say(later, "ana", text, "1"), kept) << text;
  }
  EXPECT_EQ(say(later, "ed", "try the other cable", "1"), struck);
  EXPECT_EQ(say(later, "ana", "try the other cable", "3"), struck);
}

TEST_P(EveryStore, AnEditStillRepeatsAnotherMessage) {
  Service& service = start("warnings = 9");
  say(service, "ana", "hello", "1");
  EXPECT_EQ(say(service, "di", "bo: hello", "2"), "block repeat warning 1 0");
  EXPECT_EQ(say(service, "di", "cy: hello", "2"), "block repeat warning 2 0");
  service.now += 2h;
  EXPECT_EQ(say(service, "di", "bo: hello", "2"), "block repeat warning 3 0");

  service.post("/v1/forget", line_json("-", "hello"));
  EXPECT_EQ(say(service, "ed", "hello", "3"), kept);
  EXPECT_EQ(say(service, "ana", "bo cy hello", "1"), "block repeat warning 1 0");
}

TEST_P(EveryStore, EditsMakeNoFlood) {
  Service& service = start("preset = 'gentle'");
  const std::string text = "does anybody know about this";
  say(service, "di", text, "1");
  for (const char* mention : {"", "bo: ", "cy: ", "bo cy ", "<@7> "}) {
    EXPECT_EQ(say(service, "ana", mention + text, "2"), "keep no-flood none 0 0") << mention;
  }
}

TEST_P(EveryStore, APardonClearsTheFloodCountsOfEveryServer) {
  Service& ours = start("preset = 'gentle'");
  Service& theirs = start();
  const std::string text = "does anybody know about this";
  const std::string ana = R"({"channel":"#room","author":"ana"})";
  const auto copy_twice = [&] {
    for (int i = 0; i < 2; ++i) EXPECT_EQ(ours.check("ana", text), "keep no-flood none 0 0");
  };
  ours.check("di", text);
  copy_twice();
  EXPECT_EQ(theirs.ask("/v1/pardon", ana), R"(200 {"pardoned":false})");
  for (Service* const pardoning : {&ours, &theirs, &theirs}) {
    copy_twice();
    EXPECT_EQ(ours.check("ana", text), "block flood mute 1 30");
    EXPECT_EQ(pardoning->ask("/v1/pardon", ana), R"(200 {"pardoned":true})");
  }
}

INSTANTIATE_TEST_SUITE_P(Serve, EveryStore, testing::Values("memory", "sqlite", "redis"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace unsaid::test
