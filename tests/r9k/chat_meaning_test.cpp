// Lines that the chat rules must keep apart, and lines that they must take for one. The groups are
// model-labelled.

#include <cctype>
#include <map>
#include <random>

#include <gtest/gtest.h>

#include "r9k/phrases.h"
#include "unsaid/r9k.h"

namespace unsaid {
namespace {

using Groups = std::vector<std::vector<std::string_view>>;

void expect_all_different(const Groups& groups) {
  Judge judge(Rules::chat, Secret{});
  for (const auto& group : groups) {
    std::map<std::string, std::string_view> seen;
    for (const std::string_view line : group) {
      const auto [earlier, is_new] = seen.emplace(judge.normalise(line), line);
      EXPECT_TRUE(is_new) << line << "  is  " << earlier->second;
    }
  }
}

void expect_all_same(const Groups& groups) {
  Judge judge(Rules::chat, Secret{});
  for (const auto& group : groups) {
    for (const std::string_view line : group) {
      EXPECT_EQ(judge.normalise(line), judge.normalise(group[0])) << line;
    }
  }
}

TEST(ChatMeaning, LinksAndAddressesAreExactButForSchemeAndHost) {
  expect_all_different({
      {"youtu.be/aBc", "youtu.be/abc", "youtu.be/abc-", "youtu.be/abccc", "youtu.be/abcc"},
      {"https://x.org/?q=A", "https://x.org/?q=a", "https://x.org/#A", "https://x.org/#a"},
      {"http://x.org/wiki/Жук", "http://x.org/wiki/жук", "x.org/w/СССР", "x.org/w/CCCP"},
      {"https://x.org/a_(b)", "https://x.org/a_(b", "https://x.org/a_b"},
      {"aaa.com", "aa.com", "www.aa.com", "ww.aa.com", "goood.org", "good.org"},
      {"Eve@x.org", "eve@x.org", "eveee@x.org", "evee@x.org"},
      {"ftp://Eve:Pw@x.org", "ftp://eve:Pw@x.org", "ftp://Eve:pw@x.org"},
      {"ping ::1", "ping 1", "ping :1", "ping fe80::", "ping fe80"},
      {"/etc/X", "/etc/x", "~/Notes", "~/notes", "src/Main", "src/main", "C:\\Temp", "C:\\temp"},
      {"README.md", "readme.md", "Xorg.log", "xorg.log", ".Xdefaults", ".xdefaults", "*.JPG",
       "*.jpg"},
      {"cd ../..", "cd ../", "cd ..", "cd .", "cd -", "cd"},
  });
  expect_all_same({
      {"see https://x.org/Ab", "See HTTPS://X.ORG/Ab.", "see (https://x.org/Ab)!",
       "see \"https://X.org/Ab\","},
      {"bit.ly/Ab", "BIT.LY/Ab", "Bit.Ly/Ab..."},
      {"visit spam.club", "VISIT SPAM.CLUB", "visit Spam.Club!", "visit sp\u0430m.club"},
      {"eve@x.org", "eve@X.ORG", "(eve@x.org)"},
  });
}

TEST(ChatMeaning, FlagsAndCommandsAreExact) {
  expect_all_different({
      {"ls -r", "ls -R", "ls --r", "ls r", "ls -rr", "ls -rrr"},
      {"chmod +x f", "chmod +X f", "chmod a+x f", "chmod a+X f", "dir /s", "dir /S"},
      {"!ops", "ops", "?ops", ".ops", "/ops", "!Ops", "try !ops", "try ops"},
      {"type :q", "type :q!", "type q", "type :wq", "type wq"},
      {"sudo su -", "sudo su", "git add .", "git add", "sudo !!", "sudo"},
      {"find . -name x", "find -name x", "git checkout -- f", "git checkout f"},
      {"cd Desktop", "cd desktop", "lspci | grep Net", "lspci | grep net"},
      {"ps -u Eve", "ps -u eve", "x \\;", "x \\"},
  });
  expect_all_same({
      {"try ls -R", "Try ls -R.", "try \"ls -R\"", "TRY ls (-R)!"},
      {"!ops", "!ops!", "!ops?"},
      {"burn the live cd first", "Burn the live cd First."},
  });
}

TEST(ChatMeaning, NumbersKeepTheirSignsAndUnits) {
  expect_all_different({
      {"it is 5", "it is -5", "it is .5", "it is -.5", "it is +5", "it is ~5", "it is 5%"},
      {"it is 6", "it is 6'", "it is 6\"", "it is 6°", "it is 5'6\"", "it is 5'6"},
      {"it is 6’", "it is 6”", "it is –6", "it is 6"},
      {R"("a" is 6")", R"("a" is 6)"},
      {"5 Mb", "5 MB", "5 mb", "5Mb", "5MB", "9 mW", "9 MW", "9 Mb/s", "9 MB/s", "9 мВт2",
       "9 МВт2"},
      {"102", "10²", "10₂", "10-2", "10⁻²", "x2", "x²", "x₂", "2n", "2ⁿ"},
      {"Qxe5", "qxe5", "0xfff", "0xff", "#fff", "#ff", "#ffffff", "AB-12", "ab-12"},
      {"grade A", "grade A-", "grade A+", "5 - 3", "5 3"},
      {"Henry VII", "Henry VIII", "part II", "part III", "XXX", "XX", "XXIII's", "XXII's"},
      {"AA", "AAA", "AAAA", "XXL", "XXXL", "ff", "fff", "ffff", "ffffff", "ОО", "ООО"},
      {"yy-mm-dd", "yyyy-mm-dd", "yyyy-MM-dd", "yyyymmdd", "yymmdd", "HH:mm", "hh:mm"},
  });
  expect_all_same({
      {"take route 66", "Take \"route 66\"!", "take 'route 66'.", "take (route 66)",
       "take “route 66”"},
      {"it is 6' long", "It is 6’ long."},
      {"it is 6\" long", "it is 6” long", "it is 6'' long"},
      {"it is -5", "it is –5"},
      {"henry viii", "HENRY VIII", "Henry Ⅷ"},
      {"at 5 pm", "At 5 PM!"},
      {"aaaaaa", "AAAAAAAAAAAA!"},
      {"哈哈666", "哈哈哈哈哈666"},
  });
}

TEST(ChatMeaning, CodeAndOperatorsAreExact) {
  expect_all_different({
      {"a = b", "a != b", "a := b", "a -= b", "a == b", "a !== b", "a ?= b", "a ≠ b", "a b"},
      {"a < b", "a <- b", "a -> b", "a --> b", "a > b", "a - b", "a :: b", "a ?: b", "a b"},
      {"a =\u0338 b", "a = b", "A = b", "a = B", "x = True", "x = true", "x = 1;", "x = 1"},
      {"x = \"5\"", "x = '5'", "x = 5", "x = [5]", "x = (5)", "x = {5}"},
      {"if (!x)", "if (x)", "if !(x)", "if ! x", "-(a+b)", "(a+b)"},
      {"(a + b) * c", "a + (b * c)", "a + b * c", "(w + tax) / count", "w + (tax / count)"},
      {"it is []", "it is {}", "it is ()", "it is \"\"", "it is [[]]", "it is [ ]", "it is"},
      {"add a }", "add a )", "add a ]", "add a {", "add a ;", "add a '.'", "add a ','", "add a"},
      {"is [1, 2]", "is (1, 2)", "is {1, 2}", "is [1, 2)", "is (1, 2]", "[a-z]", "[A-Z]", "a-z"},
      {"use foo", "use foo()", "use foo[]", "use foo();", "use Foo()", "f(x)", "f(X)", "f(x"},
      {"f(a, g(b))", "f(a, g(b)", "i--", "i++", "--i", "i"},
      {"echo $?", "echo $!", "echo $-", "echo $", "echo $$", ".*", ".*?", "*"},
      {"echo $x", "echo $X", "echo \"$x\"", "echo '$x'", "%d", "%D", "\\d", "\\D"},
      {"MAX_SIZE", "max_size", "a::B", "a::b", "k=V", "k=v", "list<T>", "list<t>"},
      {"run `Make all.`", "run `make all.`", "run `Make all`", "run `Make All.`"},
      {"[ -f x ]", "[[ -f x ]]", "-f x"},
  });
  expect_all_same({
      {"is a != b", "Is a != b?", "IS a != b ?"},
      {"try (2 + 3) * 4", "Try (2 + 3) * 4!"},
      {"look at $?", "Look at $?."},
      {"it returns []", "It returns []."},
      {"it costs 5$", "it costs 5$!"},
  });
}

TEST(ChatMeaning, SmileysStay) {
  expect_all_different({
      {"ok", "ok :)", "ok :(", "ok ;)", "ok :-(", "ok :'(", "ok :/", "ok /", "ok :D", "ok D",
       "ok :P", "ok (:", "ok ):", "ok =)", "ok =(", "ok >:(", "ok :]", "ok :["},
      {"ok:)", "ok:(", "ok", "ok=)", "ok=", "да", "да((", "да )))", "да ((("},
  });
  expect_all_same({
      {"ok :)", "OK :)))", "ok:)", "ok! :)", "ok :).", "ok!:))"},
      {"ok :d", "ok :D", "ok :DDD"},
  });
}

TEST(ChatMeaning, JoinersStayOnlyWhereTheyAreSpelling) {
  expect_all_different({{"نامه\u200Cای", "نامهای"}, {"दर्\u200Dया", "दर्या"}, {"അവന്\u200D", "അവന്"}});
  expect_all_same({
      {"نامه\u200Cای", "نامه\u200C\u200C\u200Bای", "\u200Cنا\u200Cمه\u200Cای\u200C"},
      {"free", "fr\u200Cee", "fr\u200Dee\u200C"},
  });
}

TEST(ChatMeaning, DecorationIsFolded) {
  expect_all_same({
      {"don't", "don’t", "don‘t", "donʼt", "don`t", "don´t", "don′t", "DON＇T"},
      {"п'ять", "пʼять", "п’ять"},
      {"well-known", "well‐known", "well‑known", "well–known"},
      {"مجاني", "مـجـــانـي", "ـمجانيـ"},
      {"free coins", "f̶r̶e̶e̶ ̶c̶o̶i̶n̶s̶", "f̲r̲e̲e̲ coins", "f̷r̸e̴e̵ coins", "f̅r̅e̅e̅ coins", "f⃝r⃝e⃞e⃠ coins",
       "f҉r҉e҉e҉ coins", "ꜰʀᴇᴇ ᴄᴏɪɴꜱ", "ғʀᴇᴇ ᴄᴏɪɴs", "free coɪns", "ᶠʳᵉᵉ ᶜᵒᶦⁿˢ", "fʳee coins",
       "🅵🆁🅴🅴 🅒🅞🅘🅝🅢", "FrEe CoInS"},
      {"café", "cafe\u0336\u0301"},
      {"работа на дому", "paбoтa нa дoмy", "PAБOTA HА ДOMУ", "раб\u03BFта на дому"},
      {"это сор", "это сoр", "это coр"},
      {"сор", "сoр"},
      {"the cop", "the сoр"},
      {"καλό δώρο", "kαλό δώρo", "ΚAΛΌ ΔΏPO"},
      {"indirim için", "İNDİRİM İÇİN", "I\u0307ndirim için"},
      {"join us", "...join us", "…join us", "..join us", ".. join us", "... join us", "---join us",
       "!!!join us", "!!join us", "?!join us", ",join us", "- join us -", "( join us )",
       "[join us]", "{ join us }", ":: join us ::", "join ...us", "join us !", "join us)))"},
  });
  expect_all_different({
      {"/bɪt/", "/bit/", "ʃɪp", "ʃip"},
      {"x̅", "x", "0.3̅", "0.3", "🅰", "a"},
      {"sık", "sik", "ρ=m/V", "p=m/V", "Δv", "Δν"},
  });
}

// What the rules did to prose in their first version, which stores still hold.
TEST(ChatMeaning, ProseIsItsWordsInLowerCase) {
  const std::vector<std::string> words{
      "hello",  "I",   "it's",   "Ubuntu", "NASA",   "well-known", "a",  "cd",        "e.g",
      "And/or", "U.S", "file(s", "café",   "привет", "你好,世界",  "42", "ok.Thanks", "CD/DVD"};
  const std::vector<std::string> leads{"", "", "", "", "(", "«", "¿"};
  const std::vector<std::string> trails{"",   "",    "",  ",", ".", "?",
                                        "!!", "...", ":", ";", "»", "。"};
  std::mt19937 random(1);
  const auto pick = [&random](const auto& list) { return list[random() % list.size()]; };
  Judge judge(Rules::chat, Secret{});
  for (int round = 0; round < 2000; ++round) {
    std::string line = "So";
    std::string expected = "so";
    for (std::size_t i = random() % 8; i > 0; --i) {
      const std::string word = pick(words);
      const std::string lead = pick(leads);
      if (word == "cd") line += " the live";
      if (word == "cd") expected += " the live";
      line += " " + lead + word + (lead == "(" ? ")" : "") + pick(trails);
      expected += ' ';
      for (const char c : word)
        expected += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    }
    ASSERT_EQ(judge.normalise(line), expected) << line;
  }
}

// Stores hold allowed phrases in the form that the rules of their day gave them.
TEST(PhraseKey, IsTheSameForALineAndForItsFirstVersionForm) {
  Judge judge(Rules::chat, Secret{});
  const auto key = [&judge](std::string_view line) {
    return r9k::phrase_key(Rules::chat, judge.normalise(line));
  };
  const std::vector<std::pair<std::string_view, std::string_view>> stored{
      {"!ops", "ops"},
      {"Thanks :)", "thanks"},
      {"thanks=)", "thanks="},
      {"good one :D", "good one d"},
      {"git branch -D", "git branch -d"},
      {"ls --all", "ls -all"},
      {"don’t", "don’t"},
      {"don´t", "don \u0301t"},
      {"www.x.org/A", "ww.x.org/a"},
      {"a != b", "a = b"},
      {"Henry VIII", "henry vii"},
      {"10²", "102"},
      {"İyi", "i\u0307yi"},
      {"می\u200Cروم", "میروم"},
      {"...ok", ".ok"},
      {":)))", ":)"},
      {"(2 + 3) * 4", "2 + 3 * 4"},
      {"ꜰʀᴇᴇ", "ꜰʀᴇᴇ"}};
  for (const auto& [line, form] : stored) EXPECT_EQ(key(line), key(form)) << line;
  EXPECT_NE(key("thanks"), key("thanks a lot"));
  EXPECT_NE(key(":)"), key(":("));
  EXPECT_NE(r9k::phrase_key(Rules::strict, "Thanks!"), r9k::phrase_key(Rules::strict, "thanks"));
}

}  // namespace
}  // namespace unsaid
