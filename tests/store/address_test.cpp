// Telling a file's name from a server's address that lacks its scheme.

#include "store/address.h"

#include <gmock/gmock.h>

#include "text/input_error.h"

namespace unsaid::store {
namespace {

using testing::HasSubstr;

TEST(StoreAddress, RefusesAServerWithoutItsSchemeAndRepeatsNoPassword) {
  for (const char* address : {"localhost:6379",
                              "localhost:6379/0",
                              "localhost:6379/",
                              "cache:6379?prefix=a",
                              "cache:6379?password_file=/etc/p",
                              "127.0.0.1:6379",
                              "[::1]:6379",
                              "[::1]",
                              "::1",
                              ":6379",
                              "a:7000,b:7000",
                              "localhost",
                              "LocalHost/2",
                              "10.0.0.7",
                              ":sesame@cache",
                              "me:sesame@cache",
                              "me:ses/ame@cache:6379",
                              "sesame@cache:6379",
                              "sesame@localhost",
                              "redis//cache",
                              "Redis:/cache",
                              "rediss:cache",
                              "unix:/run/redis.sock"}) {
    EXPECT_THAT([&] { kind_of_store(address); }, testing::ThrowsMessage<text::InputError>(AllOf(
                                                     HasSubstr("redis://"), Not(HasSubstr("ses")))))
        << address;
  }
  EXPECT_THAT([] { kind_of_store(":memory:"); },
              testing::ThrowsMessage<text::InputError>(HasSubstr("'memory'")));
}

TEST(StoreAddress, TakesPathsForFiles) {
  for (const char* path : {"guard.db", "history", "redis.db", "./localhost:6379", "../a:1",
                           "/srv/localhost:6379", "stores/irc.example:6697", "localhost/guard.db",
                           "irc.example:6697.db", "me@home.db", "2026-01-01T10:00.db"}) {
    EXPECT_EQ(kind_of_store(path), StoreKind::file) << path;
  }
}

}  // namespace
}  // namespace unsaid::store
