#include <gmock/gmock.h>

#include "support/process.h"

namespace unsaid::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Usage, HelpAndVersionGoToStdout) {
  const Outcome help = run_unsaid({"batch", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("Usage: unsaid batch"));
  EXPECT_THAT(run_unsaid({"--version"}).out, StartsWith("unsaid 0."));
}

TEST(Usage, AMistakeExitsWithTwoAndPointsToTheRightHelp) {
  const Outcome outcome = run_unsaid({"batch", "--frobnicate"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("--frobnicate"));
  EXPECT_THAT(outcome.err, HasSubstr("'unsaid batch --help'"));
}

TEST(Usage, AMisplacedUrlDoesNotShowItsPassword) {
  const std::string url = "redis://:hunter2@127.0.0.1:1";
  for (const Outcome& outcome :
       {run_unsaid({"store", "check", url}), run_unsaid({"serve", "--stor=" + url}),
        run_unsaid({"learn", "--store", "memory", "--channel", "c", url})}) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("redis://...@127.0.0.1:1"));
  }
}

TEST(Usage, AStoreThatLooksLikeAServerIsNotTakenForAFile) {
  EXPECT_THAT(run_unsaid({"filter", "--store", "127.0.0.1:1"}).err,
              HasSubstr("write redis://HOST:PORT"));
}

TEST(Usage, NoCommandListsTheCommands) {
  const Outcome outcome = run_unsaid({});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("batch"));
}

}  // namespace
}  // namespace unsaid::test
