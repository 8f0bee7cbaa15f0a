#include "logs/detect.h"

#include <gmock/gmock.h>

namespace unsaid::logs {
namespace {

void expect(std::string_view sample, Format format, const std::string& doubt = "") {
  const Detection detection = detect_format(sample, {});
  EXPECT_EQ(detection.format, format) << sample;
  EXPECT_EQ(detection.doubt.empty(), doubt.empty()) << sample << ": " << detection.doubt;
  EXPECT_THAT(detection.doubt, testing::HasSubstr(doubt)) << sample;
}

TEST(Detect, OneLineIsEnough) {
  expect("\n \n", Format::automatic);
  expect("[12:34] <ann> hi", Format::irc);
  expect("=== ann [a@b] has joined #chan", Format::irc);
  expect("[12:34:56] <ann> hi", Format::znc);
  expect("12:34 < ann> hi", Format::irssi);
  expect("--- Log opened Wed Dec 20 12:34:56 2006", Format::irssi);
  expect("2006-12-20 12:34:56\tann\thi", Format::weechat);
  expect(R"({"author":"ann","text":"hi"})", Format::jsonl);
}

TEST(Detect, MarksOfASessionRaiseNoDoubt) {
  const std::string marks = "Session Start: Wed Dec 20 12:34:56 2006\nSession Ident: #chan\n";
  expect(marks + "[12:34] * Now talking in #chan", Format::irc);
  expect(marks + "[12:34:56] * Now talking in #chan", Format::znc);
}

TEST(Detect, OrdinaryTextIsPlainBeyondDoubt) {
  for (const char* sample :
       {"hello", "ann: hi\nbob: hi", "10:30 works for me", "10:30 * lunch", "=== Title ===\nText",
        "<p>Hi</p>\n<br>", "{braces}", "[1]\n42", "She wrote:\n[12:34] <ann> hi\nand left."}) {
    expect(sample, Format::plain);
  }
}

TEST(Detect, OtherLogsArePlainButInDoubt) {
  for (const char* sample : {"Dec 20 12:34:56 <ann>\thi", "(12:34:56) ann: hi", "<ann> hi",
                             "12/20/06, 9:34 - Ann Lee: hi"}) {
    expect(sample, Format::plain, "unknown format");
  }
  expect("time,author,text\n1,ann,hi", Format::plain, "table");
  expect("[\n  {\n    \"text\": \"hi\"\n  }\n]", Format::plain, "one object a line");
  expect(R"({"author":"ann","body":"hi"})", Format::plain, "'text'");
  expect("=== ann waves", Format::plain, "read as irc");
}

TEST(Detect, APoorFitIsInDoubt) {
  expect("[12:34] <ann> hi\n12:35 <bob> hi", Format::irc, "read as irssi");
  expect("[12:34] <ann> hi\nhello", Format::irc, "only 1 of");
  expect(R"({"user":"ann","text":"hi"})", Format::jsonl, "'author'");
  expect(R"({"author":"ann","text":"hi","time":"noon"})", Format::jsonl, "'time'");
  expect(R"({"author":"ann","text":"hi","ts":"1166618096.000200"})", Format::jsonl, "'ts'");
}

}  // namespace
}  // namespace unsaid::logs
