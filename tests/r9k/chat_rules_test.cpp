#include <boost/json/parse.hpp>
#include <gtest/gtest.h>

#include "support/files.h"
#include "unsaid/r9k.h"

namespace unsaid {
namespace {

using Examples = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void expect_normalised(Examples examples) {
  Judge judge(Rules::chat, Secret{});
  for (const char* name : {"ana", "B0ris", "[x]_y", "not", "Жук", "7"}) judge.add_nickname(name);
  for (const auto& [message, expected] : examples) {
    EXPECT_EQ(judge.normalise(message), expected) << message;
  }
}

// The verdicts in this file are model-labelled.
TEST(ChatRules, PassTheCases) {
  const boost::json::value cases =
      boost::json::parse(test::read_file(test::project_file("tests/data/chat-rules.json")));
  ASSERT_FALSE(cases.as_array().empty());
  for (const boost::json::value& example : cases.as_array()) {
    Judge judge(Rules::chat, random_secret());
    for (const auto& nick : example.at("nicks").as_array()) judge.add_nickname(nick.as_string());
    for (std::size_t i = 0; i < example.at("lines").as_array().size(); ++i) {
      const Verdict verdict = judge.judge(example.at("lines").at(i).as_string());
      EXPECT_EQ(verdict == Verdict::keep ? "keep" : "block",
                example.at("verdicts").at(i).as_string())
          << example.at("name").as_string().c_str() << ", line " << i;
    }
  }
}

TEST(ChatRules, ReadWindows1252WhereUtf8Fails) {
  expect_normalised({{"CAF\xC9 \x93ok\x94 \x80", "café ok €"}, {"a\xA0z\x81", "a z"}});
}

TEST(ChatRules, RemoveFormattingButNotTheTextAfterIt) {
  expect_normalised({{"\0034,12red\003 \00399bottles", "red bottles"},
                     {"\003123", "3"},
                     {"x\0034,y", "x,y"},
                     {"x\003,4", "x,4"},
                     {"\004FF00aa,001122hex\004 \004abc", "hex abc"},
                     {"\002\017\021\026\035\036\037x", "x"},
                     {"\001ACTION waves\001", "waves"},
                     {"\001ACTION\001", ""},
                     {"/me waves", "waves"}});
}

TEST(ChatRules, SeeThroughWhatIsInvisibleOrBlank) {
  expect_normalised({{"a\u00ADb\u2060c\uFEFFd\uFE0Fe\u200Ff\x7Fg", "abcdefg"},
                     {"a\u3000b\u3164c\u2800d\u2028e\nf\uFFA0g", "a b c d e f g"},
                     {"cafe\u200B\u0301", "café"},
                     {"𝐁𝐎𝐋𝐃 ⓒⓘⓡⓒⓛⓔ ﬁn", "bold circle fin"}});
}

TEST(ChatRules, KeepTheTagsOfRealFlagsOnly) {
  const std::string scotland = "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F";
  const std::string made_up = "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0075\U000E007F";
  expect_normalised({{scotland, scotland}, {made_up, "🏴"}});
}

TEST(ChatRules, MakeLookAlikesLatinOnlyAmongLatinLetters) {
  expect_normalised({{"fr\u0435\u0435 \u0399NF\u039F g\u0585\u0585d", "free info good"},
                     {"B\u0406G \u13AAPP", "big app"},
                     {"it'\u0455 no\u0451l", "it's noël"},
                     {"ВОР сор ΚΑΙ", "вор сор και"},
                     {"USB-ПОРТ", "usb-порт"},
                     {"вitcoin", "вitcoin"},
                     {"rn 1l 0O", "rn 1l 0O"}});
}

TEST(ChatRules, FoldCaseInEveryScript) {
  expect_normalised({{"STRAẞE Straße", "strasse strasse"}, {"ΟΔΟΣ οδος", "οδοσ οδοσ"}});
}

TEST(ChatRules, RemoveNicknamesHoweverTheyAreWritten) {
  expect_normalised({{"ANA,b0ris:hello", "hello"},
                     {"ＡＮＡ：你好", "你好"},
                     {"«жук» привет🎉ana", "привет🎉"},
                     {"\002a\u200Bna\002: hi \u0430na!", "hi"},
                     {"ana_ ana-b anaж", "ana_ ana-b anaж"},
                     {"ana: see https://example.org/ana/1", "see https://example.org/ana/1"}});
}

TEST(ChatRules, RemoveACommonWordOnlyAsAnAddress) {
  expect_normalised({{"@not it is not 7", "it is not 7"}, {"not, 7: yes", "yes"}});

  Judge judge(Rules::chat, Secret{});
  judge.add_nickname("kaputt");
  EXPECT_EQ(judge.normalise("es ist kaputt"), "es ist");
  judge.add_common_word("KAPUTT");
  EXPECT_EQ(judge.normalise("kaputt: es ist kaputt"), "es ist kaputt");
}

TEST(ChatRules, KnowTheNegationsOfTheMajorLanguages) {
  for (const std::string word :
       {"nicht", "Kein", "pas", "nunca", "NÃO",  "niet", "inte", "nie",  "değil", "tidak", "không",
        "НЕ",    "нет",  "ΔΕΝ", "لا",    "نیست", "לא",   "नहीं",  "没有", "ない",  "아니",  "ไม่"}) {
    Judge judge(Rules::chat, Secret{});
    const std::string as_said = judge.normalise("x " + word + ", y");
    judge.add_nickname(word);
    EXPECT_EQ(judge.normalise("x " + word + ", y"), as_said);
    EXPECT_EQ(judge.normalise(word + ": x y"), "x y");
    EXPECT_EQ(judge.normalise("x y @" + word), "x y");
  }
}

TEST(ChatRules, LeaveANicknameInsideALiteral) {
  for (const std::string_view line : {"ana@example.org",
                                      "root@ana",
                                      "@ana:example.org",
                                      "ls /home/ana",
                                      "ana/notes",
                                      "~ana",
                                      "ana.txt",
                                      "example.org/ana",
                                      "www.ana.org",
                                      "x --user=ana",
                                      "$ana",
                                      "join #ana",
                                      "!ana",
                                      "ana++",
                                      "ana()",
                                      "f(ana)",
                                      "std::ana",
                                      "c:\\ana",
                                      "scp x ana:/tmp",
                                      "chown root:ana x",
                                      "cd ana",
                                      "ana = 5",
                                      "run `id ana now`",
                                      "at 7:30",
                                      "7,000"}) {
    expect_normalised({{line, line}});
  }
  expect_normalised({{"ana:!ops", "!ops"},
                     {"B0ris:/etc/X11", "/etc/X11"},
                     {"hi...ana", "hi"},
                     {"hi (ana) \"b0ris\"", "hi"},
                     {"thanks ana:(", "thanks :("},
                     {"ana: x = 5", "x = 5"}});
}

TEST(ChatRules, DropPunctuationAtTheEdgesOfWords) {
  expect_normalised({{"¿qué? «oui» — 「はい」。 مرحبا؟ ठीक।", "qué oui はい مرحبا ठीक"},
                     {"(don't) e.g. a-b, wait…", "don't e.g a-b wait"},
                     {"$5 #1 50% a* @home <3 ~ _x_ ❗", "$5 #1 50% a* @home <3 ~ _x_ ❗"},
                     {"cd .. ../a ./a (-1) --all - .", "cd .. ../a ./a -1 --all - ."},
                     {"?!?! ...", "?!?! ."},
                     {"???? ana", "?"}});
}

TEST(ChatRules, CutStretchedLettersButNeverNumbers) {
  expect_normalised({{"nOoOo дааа 哈哈哈哈", "noo даа 哈哈"},
                     {"1000 ١٠٠٠ 一一一 +++ 🎉🎉🎉", "1000 ١٠٠٠ 一一一 +++ 🎉🎉🎉"}});
}

TEST(ChatRules, KeepThirtyMarksOnALetter) {
  std::string marks;
  for (int i = 0; i < 15; ++i) marks += "\u0301\u200B\u0316";
  std::string heap;
  for (int i = 0; i < 20'000; ++i) heap += marks;
  Judge judge(Rules::chat, Secret{});
  EXPECT_EQ(judge.normalise("x" + heap + "y"), judge.normalise("x" + marks + "y"));
  EXPECT_NE(judge.normalise("x" + marks), judge.normalise("x" + marks.substr(7)));
}

}  // namespace
}  // namespace unsaid
