#include "moderation/exempt_list.h"

#include <gmock/gmock.h>

#include "irc/user.h"

namespace unsaid::moderation {
namespace {

using testing::HasSubstr;
using testing::Optional;

ExemptList list_of(const char* entry) {
  return ExemptList(std::vector<std::string>{entry});
}

TEST(ExemptList, ComparesNamesExactlyButForAsciiCase) {
  EXPECT_TRUE(list_of("HelpBot").has_name("hELPbOT"));
  for (const char* name : {"help\u200Bbot", "\U0001D421elpbot", "h\u0435lpbot", "\2helpbot",
                           "\uFF48elpbot", "helpbot ", "helpbot\u00A0", "helpbo", ""}) {
    EXPECT_FALSE(list_of("helpbot").has_name(name)) << name;
  }
  EXPECT_TRUE(list_of("@Élo:example.org").has_name("@ÉLO:example.org"));
  EXPECT_FALSE(list_of("Élo").has_name("élo"));
  EXPECT_FALSE(list_of("*@*").has_name("a@b"));
}

TEST(ExemptList, TakesANameOnIrcForAnAccount) {
  for (const char* entry : {"Ubottu", "$a:Ubottu", "$A:ubottu"}) {
    EXPECT_TRUE(list_of(entry).has_user({"other", "u", "h", "uBOTTU"})) << entry;
    EXPECT_FALSE(list_of(entry).has_user({"ubottu", "ubottu", "ubottu"})) << entry;
    EXPECT_FALSE(list_of(entry).has_user({"ubottu", "u", "h", "mallory"})) << entry;
  }
  EXPECT_FALSE(list_of("$a:").has_user({"n", "u", "h"}));
  EXPECT_FALSE(list_of("u@h").has_user({"n", "x", "y", "u@h"}));
}

TEST(ExemptList, MatchesMasksWhateverTheAccount) {
  for (const char* entry : {"~bot@Bots/Help", "*@bots/*", "*!~b?t@bots/help", "help!*@*"}) {
    EXPECT_TRUE(list_of(entry).has_user({"Help", "~bot", "bots/help"})) << entry;
    EXPECT_TRUE(list_of(entry).has_user({"Help", "~bot", "bots/help", "account"})) << entry;
    EXPECT_FALSE(list_of(entry).has_user({"help_", "~bot", "not.bots/help"})) << entry;
  }
}

TEST(ExemptList, SaysWhyAnEntryCanMatchNobody) {
  for (const char* entry : {"u@h", "*!*@2001:db8::*", "n!*@*"}) {
    EXPECT_EQ(why_exempts_nobody(entry, false), std::nullopt) << entry;
  }
  for (const char* entry : {"ubottu", "$a:[bot]"}) {
    EXPECT_EQ(why_exempts_nobody(entry, true), std::nullopt) << entry;
    EXPECT_THAT(why_exempts_nobody(entry, false), Optional(HasSubstr("shows none"))) << entry;
  }
  for (const char* entry : {"*bot", "Ana Smith", "bots/help", "host.example", "$a:", "$a:*"}) {
    EXPECT_THAT(why_exempts_nobody(entry, true), Optional(HasSubstr("neither"))) << entry;
  }
  for (const char* entry : {"n!u", "@ana:example.org", "u@", "!u@h", "a@b@c", "u@h x", "m:*!u@h"}) {
    EXPECT_THAT(why_exempts_nobody(entry, true), Optional(HasSubstr("a mask is"))) << entry;
  }
}

}  // namespace
}  // namespace unsaid::moderation
