#include "moderation/screen.h"

#include <map>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "moderation/standing.h"

namespace unsaid::moderation {
namespace {

using namespace std::chrono_literals;
using enum Reason;

/// A channel with ana, bo and cy in it.
class Room {
 public:
  explicit Room(Policy policy) : screen_(Rules::chat, std::move(policy)) {
    for (const char* name : {"ana", "bo", "cy"}) nicknames_.add(name);
  }

  Reason say(std::string_view author, std::string_view text, Seconds at = 0s,
             std::uint64_t message = 0) {
    batch_.start().add(text);
    Utterance utterance{author, screen_.is_exempt(author),
                        batch_.run(nicknames_, fingerprinter_)[0]};
    utterance.line.time = Time(at);
    utterance.can_flood = can_flood;
    utterance.message = message;
    utterance.pardoned_at = standings_[author].pardoned_at;
    history_->record({&utterance.line, 1}, {&utterance.history, 1});
    return screen_.assess(utterance, screen_.wording(batch_, 0));
  }

  void pardon(std::string_view author, Seconds at) {
    moderation::pardon(standings_[author], Time(at));
  }

  bool can_flood = true;

 private:
  std::map<std::string_view, Standing> standings_;
  Screen screen_;
  r9k::Batch batch_{Rules::chat};
  r9k::Nicknames nicknames_{Rules::chat};
  r9k::Fingerprinter fingerprinter_{Secret{}};
  std::unique_ptr<History> history_ = make_memory_history();
};

constexpr std::string_view medium = "does anyone know about this";
constexpr std::string_view lengthy = "come and visit my page for very cheap watches";

TEST(R9k, BlocksEveryRepeatHoweverOld) {
  Room room({});
  EXPECT_EQ(room.say("ana", "ok"), unsaid);
  EXPECT_EQ(room.say("bo", "OK!", 24h * 9000), repeat);
}

TEST(Exemptions, LetPeopleRepeatButStillRememberTheirLines) {
  Room room({.exempt = {"HelpBot"}});
  EXPECT_EQ(room.say("helpbot", medium), unsaid);
  EXPECT_EQ(room.say("HELPBOT", medium), exempt);
  EXPECT_EQ(room.say("ana", medium), repeat);
}

TEST(Exemptions, CountCharactersWithoutNicknames) {
  Room room({.min_length = 4});
  room.say("ana", "нет");
  EXPECT_EQ(room.say("ana", "bo: нет!!!"), too_short);
  room.say("ana", "nope");
  EXPECT_EQ(room.say("ana", "nope"), repeat);
}

TEST(Exemptions, MatchPhrasesAndPrefixesWithoutNicknames) {
  Room room({.allowed_phrases = {"Thank you!"}, .allowed_prefixes = {"!Ask"}});
  for (const char* text :
       {"thank you", "thank you :)", "!ask me", "!ASK me", "ask me", "thank you all"})
    room.say("ana", text);
  EXPECT_EQ(room.say("ana", "THANK YOU, bo"), allowed);
  EXPECT_EQ(room.say("ana", "thank you :)"), allowed);
  EXPECT_EQ(room.say("ana", "bo: !ASK me"), allowed);
  EXPECT_EQ(room.say("ana", "ask me"), repeat);
  EXPECT_EQ(room.say("ana", "thank you all"), repeat);
}

TEST(Exemptions, DoNotCoverALineThatNamesThreePeople) {
  Room room({.min_length = 5, .allowed_phrases = {"good morning"}});
  room.say("x", "hi");
  room.say("x", "good morning");
  EXPECT_EQ(room.say("x", "hi ana bo @ana"), too_short);
  EXPECT_EQ(room.say("x", "hi ana bo cy"), repeat);
  EXPECT_EQ(room.say("x", "ana, bo, cy: good morning"), repeat);
}

TEST(Gentle, BlocksAnAuthorsThirdCopyInTenMinutes) {
  Room room(Policy::of(Preset::gentle));
  EXPECT_EQ(room.say("ana", medium, 0s), unsaid);
  EXPECT_EQ(room.say("ana", medium, 5min), no_flood);
  EXPECT_EQ(room.say("bo", medium, 6min), no_flood);
  EXPECT_EQ(room.say("ana", medium, 10min + 1s), no_flood);
  EXPECT_EQ(room.say("ana", "bo: " + std::string(medium), 15min), flood);
}

TEST(Gentle, WantsFourCopiesInAMinuteOfAShortLineOrACommand) {
  for (const std::string& text : {std::string("ok"), "!" + std::string(lengthy)}) {
    Room room(Policy::of(Preset::gentle));
    room.say("ana", text, 0s);
    for (const char* other : {"bo", "cy"}) EXPECT_EQ(room.say(other, text, 1s), no_flood);
    for (const Seconds at : {30s, 50s, 61s}) EXPECT_EQ(room.say("ana", text, at), no_flood);
    EXPECT_EQ(room.say("ana", text, 90s), flood);
  }
}

TEST(Gentle, BlocksALongLineFromThreeAuthorsInAMinute) {
  Room room(Policy::of(Preset::gentle));
  for (const char* author : {"ana", "bo", "bo"}) EXPECT_NE(room.say(author, lengthy), raid);
  EXPECT_EQ(room.say("cy", lengthy, 60s), raid);
  EXPECT_EQ(room.say("di", lengthy, 61s), no_flood);
  for (const char* author : {"ana", "bo", "cy"}) EXPECT_NE(room.say(author, medium), raid);
}

TEST(Gentle, CountsAnAuthorsCopiesAfreshAfterEachPardon) {
  Room room(Policy::of(Preset::gentle));
  for (const char* author : {"bo", "bo"}) room.say(author, medium, 9s);
  for (int pardons = 0; pardons < 3; ++pardons) {
    for (const Reason reason : {no_flood, no_flood, flood}) {
      EXPECT_EQ(room.say("ana", medium, 9s), reason);
    }
    room.pardon("ana", 9s);
  }
  EXPECT_EQ(room.say("bo", medium, 9s), flood);
}

TEST(Gentle, HoldsARaidAgainstAPardonedAuthorOnlyIfItGoesOn) {
  Room room(Policy::of(Preset::gentle));
  for (const char* author : {"ana", "bo"}) room.say(author, lengthy, 9s);
  EXPECT_EQ(room.say("cy", lengthy, 9s), raid);
  room.pardon("cy", 9s);
  EXPECT_EQ(room.say("cy", lengthy, 10s), no_flood);
  for (const char* author : {"di", "ed"}) EXPECT_EQ(room.say(author, lengthy, 11s), raid);
  EXPECT_EQ(room.say("cy", lengthy, 12s), raid);
}

TEST(Gentle, CountsTheEditsOfAMessageAsOneCopy) {
  Room room(Policy::of(Preset::gentle));
  room.say("ana", medium, 0s, 71);
  for (const std::string mention : {"", "bo: ", "cy: "}) {
    EXPECT_EQ(room.say("ana", mention + std::string(medium), 0s, 72), no_flood);
  }
  EXPECT_EQ(room.say("ana", medium, 0s, 73), flood);
}

TEST(Gentle, NeitherCountsNorBlocksALineThatCannotFlood) {
  Room room(Policy::of(Preset::gentle));
  room.say("ana", lengthy);
  room.can_flood = false;
  for (const char* author : {"ana", "ana", "bo", "cy"}) {
    EXPECT_EQ(room.say(author, lengthy), no_flood);
  }
  room.can_flood = true;
  EXPECT_EQ(room.say("ana", lengthy), no_flood);
}

TEST(FloodWatch, AgreesWithCountingBackThroughTheWholeLog) {
  struct Said {
    std::uint64_t text;
    std::string author;
    Time time;
  };
  std::mt19937_64 random(1);
  FloodWatch watch;
  std::vector<Said> log;
  Time now;
  for (int i = 0; i < 6000; ++i) {
    now += Seconds(random() % 3);
    // Half are never seen again, which brings on sweeps.
    const std::uint64_t text = i % 2 == 0 ? random() : random() % 4;
    log.push_back({text, std::to_string(random() % 4), now});

    std::size_t copies = 0;
    std::set<std::string> authors;
    for (auto said = log.rbegin(); said != log.rend() && now - said->time <= 40s; ++said) {
      if (said->text != text) continue;
      authors.insert(said->author);
      if (said->author == log.back().author) ++copies;
    }
    const Line line{{text, text}, {text, text}, now};
    ASSERT_EQ(watch.note_copy(line, {log.back().author}, {3, 40s}), copies >= 3) << i;
    ASSERT_EQ(watch.note_author(line, {log.back().author}, {3, 40s}), authors.size() >= 3) << i;
  }
}

}  // namespace
}  // namespace unsaid::moderation
