#include <gmock/gmock.h>

#include "io/chunk_reader.h"
#include "r9k/random_chat.h"
#include "r9k/reference.h"
#include "r9k/scan.h"
#include "support/files.h"
#include "support/process.h"

namespace unsaid::test {
namespace {

using testing::HasSubstr;

Outcome batch(std::string_view input) {
  return run_unsaid({"batch", "r9k"}, input);
}

TEST(BatchR9k, AnswersTheSameHoweverTheFileWasSaved) {
  const std::string input = "2 6\nAna Bo\nhi Ana\nBo hi\n\nAna Bo\nhi ana\nhi\n";
  std::vector<std::string> files = saved_other_ways(input);
  files.insert(files.end(), {input, input + "\n \n", " 2\t6 \n Ana  Bo " + input.substr(10)});
  for (const std::string& file : files) {
    const Outcome outcome = batch(file);
    EXPECT_EQ(outcome.out, "OSTAVI\nBRISI\nOSTAVI\nBRISI\nOSTAVI\nBRISI\n");
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(outcome.status, 0);
  }
}

TEST(BatchR9k, TakesOneMissingMessageForAnEmptyOne) {
  EXPECT_EQ(batch("1 2\nAna\nAna\n").out, "OSTAVI\nBRISI\n");
  EXPECT_EQ(batch("1 2\nAna\nx").out, "OSTAVI\nOSTAVI\n");
  EXPECT_EQ(batch("1 1\nAna").out, "OSTAVI\n");
}

TEST(BatchR9k, NamesTheLineOfBadInput) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1: expected the numbers"},
      {"1\nAna\n", "line 1: expected the numbers"},
      {"1 x\x1B\n",
       "line 1: expected the numbers of nicknames and messages, both above 0, not '1 x\\x1B'"},
      {"0 1\n\nx\n", "line 1"},
      {"1 -1\nAna\n", "line 1"},
      {"1 1 1\nAna\nx\n", "line 1"},
      {"1 1\n", "line 2: expected the nicknames"},
      {"2 1\nAna\nx\n", "line 2: found 1 nickname, but line 1 promises 2"},
      {"1 3\nAna\nx\n", "line 4: the input ends after 1 message, but line 1 promises 3"},
      {"1 1000000000000000\nAna\nx\n", "line 4: the input ends after 1 message"},
      {"1 1\nAna\nx\n\ny\n", "line 5: text is left over"},
  };
  for (const auto& [input, message] : cases) {
    const Outcome outcome = batch(input);
    EXPECT_EQ(outcome.status, 2) << input;
    EXPECT_THAT(outcome.err, HasSubstr("unsaid: stdin: " + message));
  }
}

TEST(BatchR9k, RefusesNicknamesThatOnlyLookSeparated) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1 2\nAna\u00A0Bo", "a no-break space (U+00A0)"},
      {"2 2\nAna\u00A0Bo", "a no-break space (U+00A0)"},
      {"2 2\nAna \u202FBo", "a no-break space (U+202F)"},
      {"2 2\nAna Bo\u3000", "a blank that is not a space (U+3000)"},
      {"2 2\nAna \u200BBo", "an invisible character (U+200B)"},
      {"2 2\n\uFEFFAna Bo", "an invisible character (U+FEFF)"},
      {"2 2\nAna\x1F Bo", "an invisible character (U+001F)"},
      {"2 2\nAna\xA0 Bo", "a no-break space"},
      {"2 2\nAna, Bo", "a comma (U+002C)"},
      {"2 2\nAna; Bo", "a semicolon (U+003B)"},
  };
  for (const auto& [header, cause] : cases) {
    const Outcome outcome = batch(header + "\nhi Ana\nhi Bo\n");
    EXPECT_EQ(outcome.status, 2) << header;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("stdin: line 2: "), HasSubstr(cause),
                                            HasSubstr("nicknames with ordinary spaces")));
  }
  EXPECT_THAT(batch("1\u00A01\nAna\nx\n").err,
              testing::AllOf(HasSubstr("line 1: "), HasSubstr("a no-break space (U+00A0)")));
  EXPECT_EQ(batch("3 3\nŽivko voilà نامه\u200Cای\nhi Živko\nhi voilà\nhi نامه\u200Cای\n").out,
            "OSTAVI\nBRISI\nBRISI\n");
}

TEST(BatchR9k, AnswersUpToALineThatIsTooLong) {
  const Outcome outcome = batch("1 2\nAna\nx\n" + std::string(io::line_limit + 1, 'x'));
  EXPECT_EQ(outcome.out, "OSTAVI\n");
  EXPECT_EQ(outcome.err, "unsaid: stdin: line 4: longer than the limit of 64 MiB\n");
  EXPECT_EQ(outcome.status, 2);
}

TEST(BatchR9k, AgreesWithTheReferenceOnEveryInstructionSetAndThreadCount) {
  RandomChat chat(5);
  const Names names{"ana", "b0ris", "a", "nnnnnnnnnnnnnnnx"};
  ReferenceJudge reference(Rules::strict);
  std::string input = "4 10000\nana b0ris a nnnnnnnnnnnnnnnx\n";
  std::string expected;
  for (int i = 0; i < 10'000; ++i) {
    const std::string message = chat.message();
    input += message + "\n";
    expected += reference.judge(message, names) == Verdict::keep ? "OSTAVI\n" : "BRISI\n";
  }
  ASSERT_GT(input.size(), 5 * io::ChunkReader::default_chunk_size);

  const Scratch scratch;
  const std::string file = scratch.write("input", input);
  for (const r9k::Scanner* scanner : r9k::supported_scanners()) {
    for (const char* threads : {"1", "2", "5"}) {
      const Outcome outcome = run({"env", "UNSAID_SIMD=" + std::string(scanner->name),
                                   unsaid_path(), "batch", "r9k", "--threads", threads, file});
      EXPECT_TRUE(outcome.out == expected) << scanner->name << " on " << threads;
      EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
  }
  EXPECT_TRUE(batch(input).out == expected);
}

TEST(BatchR9k, RefusesAnInstructionSetThatIsNotThere) {
  const Outcome outcome = run({"env", "UNSAID_SIMD=mmx", unsaid_path(), "batch", "r9k"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("baseline"));
}

}  // namespace
}  // namespace unsaid::test
