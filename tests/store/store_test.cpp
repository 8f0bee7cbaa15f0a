// What every kind of store must do.

#include "store/store.h"

#include <array>
#include <map>
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "place.h"
#include "store/bulk_loader.h"

namespace unsaid::store {
namespace {

using namespace std::chrono_literals;
using enum Verdict;

class EachStore : public testing::TestWithParam<std::string> {
 protected:
  Place place{GetParam()};
  std::unique_ptr<Store> store = open_store(place.address(), Rules::chat);
};

TEST_P(EachStore, AgreesWithAMapOfTimes) {
  for (const std::optional<Seconds> remember : {std::optional<Seconds>(), std::optional(900s)}) {
    const auto history = store->history(remember ? "#brief" : "#lasting", remember);
    std::map<Fingerprint, Time> last_said;
    std::mt19937_64 random(1);
    Seconds now{};
    for (int round = 0; round < 100; ++round) {
      std::vector<Line> lines;
      std::vector<Verdict> expected;
      for (std::size_t i = random() % 100; i > 0; --i) {
        const std::uint64_t text = random() % 4000;
        const Line& said = lines.emplace_back(line(text, i % 2 == 0 ? text : text / 2, ++now));
        const auto known = [&](Fingerprint form) {
          return last_said.contains(form) && said.time - last_said[form] < remember.value_or(24h);
        };
        expected.push_back(known(said.as_said) || known(said.without_nicknames) ? block : keep);
        last_said[said.as_said] = last_said[said.without_nicknames] = said.time;
      }
      std::vector<Verdict> verdicts(lines.size());
      history->record(lines, verdicts);
      ASSERT_EQ(verdicts, expected);
      history->sweep(Time(now));
    }
  }
}

TEST_P(EachStore, KeepsChannelsApartAndViewsOfOneTogether) {
  EXPECT_EQ(record(*store->history("#a", {}), line(1, 1)), keep);
  EXPECT_EQ(record(*store->history("#b'; --", {}), line(1, 1)), keep);
  EXPECT_EQ(record(*store->history("#a", {}), line(1, 1)), block);
}

TEST_P(EachStore, PeeksAndForgets) {
  for (const std::optional<Seconds> remember : {std::optional<Seconds>(), std::optional(9s)}) {
    const auto history = store->history("#a", remember);
    EXPECT_EQ(history->peek(line(1, 2)), keep);
    EXPECT_FALSE(history->forget(line(1, 2)));
    EXPECT_EQ(record(*history, line(1, 2)), keep);
    EXPECT_EQ(history->peek(line(3, 2)), block);
    EXPECT_EQ(history->peek(line(1, 3)), block);
    EXPECT_TRUE(history->forget(line(1, 2)));
    EXPECT_EQ(history->peek(line(1, 2)), keep);
  }
}

TEST_P(EachStore, LoadsInBulkAndKeepsTheLatestTime) {
  const auto history = store->history("#a", 100s);
  BulkLoader loader(*store, [](double) {}, 700);
  for (const Seconds at : {10s, 50s, 20s}) {
    for (std::uint64_t i = 0; i < 300; ++i) loader.add(*history, line(i, i + 1000, at));
  }
  loader.flush();
  for (std::uint64_t i = 0; i < 300; ++i) {
    ASSERT_EQ(history->peek(line(i, i, 149s)), block);
    ASSERT_EQ(history->peek(line(i + 1000, i + 1000, 149s)), block);
    ASSERT_EQ(history->peek(line(i, i + 1000, 150s)), keep);
  }
}

TEST_P(EachStore, HoldsStandings) {
  const moderation::Standing standing{3, 1, 64s, Time(1000s), Time() + 1'800'000'000'123ms};
  store->set_standing("#a", "ana'\xFF", standing);
  EXPECT_TRUE(store->standing("#a", "ana'\xFF") == standing);
  EXPECT_TRUE(store->standing("#b", "ana'\xFF") == moderation::Standing{});
  store->set_standing("#a", "ana'\xFF", {});
  EXPECT_TRUE(store->standing("#a", "ana'\xFF") == moderation::Standing{});
}

TEST_P(EachStore, HoldsOverridesByChannelAndKind) {
  Ledger& ledger = store->ledger();
  EXPECT_TRUE(ledger.set_override("#a", Override::allow, "it's", true));
  EXPECT_FALSE(ledger.set_override("#a", Override::allow, "it's", true));
  EXPECT_TRUE(ledger.set_override("#a", Override::allow, "", true));
  EXPECT_FALSE(ledger.set_override("#b", Override::allow, "", false));
  EXPECT_THAT(ledger.overrides("#a", Override::allow), testing::ElementsAre("", "it's"));
  EXPECT_THAT(ledger.overrides("#a", Override::exempt), testing::IsEmpty());
  EXPECT_TRUE(ledger.set_override("#a", Override::allow, "", false));
  EXPECT_THAT(ledger.overrides("#a", Override::allow), testing::ElementsAre("it's"));
}

TEST_P(EachStore, HoldsTheLatestActions) {
  const auto action = [](std::size_t i) {
    return Action{Time(Seconds(i)), i % 2 == 0 ? "#even" : "#odd", "ann", std::to_string(i)};
  };
  store->transact([&] {
    for (std::size_t i = 0; i <= Ledger::action_limit; ++i) store->ledger().append(action(i));
  });
  EXPECT_TRUE(store->ledger().actions("#odd", 2) == (std::vector{action(9997), action(9999)}));
  EXPECT_TRUE(store->ledger().actions("", 20'000).front() == action(1));
}

TEST_P(EachStore, HoldsDossiers) {
  using Moment = decltype(Dossier::as_of);
  const Dossier ann{"ann'\xFF", {3, 1, 64s, Time(1000s)}, Moment(1'800'000'000'123ms)};
  const Dossier bob{"bob", {}, Moment(5ms)};
  store->ledger().put_dossier("#a", {ann.person, {.strikes = 1}});
  store->ledger().put_dossier("#a", ann);
  store->ledger().put_dossier("#a", bob);
  store->ledger().put_dossier("#b", bob);
  EXPECT_THAT(store->ledger().dossiers("#a"), testing::UnorderedElementsAre(ann, bob));
  EXPECT_THAT(store->ledger().dossiers("#b"), testing::ElementsAre(bob));
  EXPECT_THAT(store->ledger().dossiers("#c"), testing::IsEmpty());
}

TEST_P(EachStore, HoldsMutes) {
  const Mute first{.channel = "#a", .mask = "*!a@host", .person = "a@host", .until = Time(5s)};
  Mute second{"#b", "*!a@host", "a@host", Time(6s), "ann", "guard", true, true};
  store->put_mute(second);
  store->put_mute(first);
  second.until += 1s;
  store->put_mute(second);
  EXPECT_TRUE(store->mutes() == (std::vector{first, second}));
  store->remove_mute("#a", "*!a@host");
  EXPECT_TRUE(store->mutes() == std::vector{second});
}

/// Sends submissions of ann's in #a through a store's desk.
class Clerk {
 public:
  explicit Clerk(Store& store) : desk_(store.desk()), history_(store.history("#a", {})) {}

  Submission submission(const Line& said, std::optional<std::uint64_t> ticket = {}) const {
    Submission made{.channel = "#a", .history = history_.get(), .person = "ann", .line = said};
    if (ticket) made.ticket = line(*ticket, 0).as_said;
    made.retry_window = 100s;
    return made;
  }

  Submission after(void (Desk::*step)(Desk::Group), Submission one) const {
    (desk_.*step)(std::array{&one});
    return one;
  }

 private:
  Desk& desk_;
  std::unique_ptr<ChannelHistory> history_;
};

TEST_P(EachStore, LooksUpWithoutRecording) {
  const Clerk clerk(*store);
  const moderation::Standing standing{3, 1, 64s, Time(1000s)};
  store->set_standing("#a", "ann", standing);
  record(*store->history("#a", {}), line(1, 1));
  Submission known = clerk.submission(line(2, 1), 7);
  Submission unknown = clerk.submission(line(3, 3));
  unknown.person = "bob";
  known.wants_peek = unknown.wants_peek = true;
  store->desk().look_up(std::array{&known, &unknown, &unknown});
  EXPECT_TRUE(known.verdict == block && known.standing == standing && !known.receipt);
  EXPECT_TRUE(unknown.verdict == keep && unknown.standing == moderation::Standing{});
}

TEST_P(EachStore, RecordsATicketOnce) {
  const Clerk clerk(*store);
  Submission first = clerk.submission(line(1, 1), 7);
  Submission retry = first;
  Submission copy = clerk.submission(line(2, 1), 8);
  Submission plain = clerk.submission(line(2, 2));
  Submission elsewhere = copy;
  const auto other_history = store->history("#b", {});
  elsewhere.channel = "#b";
  elsewhere.history = other_history.get();
  store->desk().record(std::array{&first, &retry, &copy, &plain, &elsewhere});
  EXPECT_TRUE(first.verdict == keep && first.receipt == Receipt{keep});
  EXPECT_TRUE(retry.verdict == keep && retry.receipt == Receipt{keep});
  EXPECT_TRUE(copy.verdict == block && copy.receipt == Receipt{block});
  EXPECT_TRUE(plain.verdict == block && !plain.receipt);
  EXPECT_EQ(elsewhere.verdict, keep);
  EXPECT_TRUE(clerk.after(&Desk::look_up, clerk.submission(line(2, 1), 8)).receipt ==
              Receipt{block});
}

TEST_P(EachStore, SettlesATicketOnce) {
  const Clerk clerk(*store);
  const moderation::Standing struck{1, 0, 16s, Time(4s)};
  Submission first = clerk.after(&Desk::record, clerk.submission(line(1, 1), 7));
  first.new_standing = struck;
  first.answer = "first";
  Submission retry = first;
  retry.standing = struck;
  retry.new_standing = moderation::Standing{2, 0, 64s, Time(20s)};
  retry.answer = "second";
  store->desk().settle(std::array{&first, &retry});
  for (const Submission& each : {first, retry}) {
    EXPECT_TRUE(each.settled && each.standing == struck);
    EXPECT_TRUE(each.receipt == (Receipt{keep, "first"}));
  }
  EXPECT_TRUE(store->standing("#a", "ann") == struck);
}

TEST_P(EachStore, SettlesOnlyOnTheLatestStanding) {
  const Clerk clerk(*store);
  const moderation::Standing latest{1, 0, 16s, Time(4s)};
  store->set_standing("#a", "ann", latest);
  Submission late = clerk.submission(line(1, 1), 7);
  late.new_standing = moderation::Standing{};
  late.answer = "done";
  late = clerk.after(&Desk::settle, late);
  EXPECT_TRUE(!late.settled && late.standing == latest && !late.receipt);
  late = clerk.after(&Desk::settle, late);
  EXPECT_TRUE(late.settled && late.receipt == (Receipt{keep, "done"}));
  EXPECT_TRUE(store->standing("#a", "ann") == moderation::Standing{});
  // The ticket was settled without its line, which a retry must not record either.
  EXPECT_EQ(clerk.after(&Desk::record, late).history->peek(line(1, 1)), keep);
}

TEST_P(EachStore, TakesALargeGroupOfManyChannelsInOrder) {
  std::map<std::string, std::unique_ptr<ChannelHistory>> histories;
  std::set<std::pair<std::string, std::uint64_t>> said;
  std::vector<Submission> all(4000);
  std::vector<Submission*> group;
  std::vector<Verdict> expected;
  std::mt19937_64 random(1);
  for (Submission& each : all) {
    // One channel has half of the lines. Braces decide which shard a key is on.
    const std::string number = std::to_string(random() % 20);
    const auto& [channel, history] =
        *histories
             .try_emplace(random() % 2 == 0
                              ? "#busy"
                              : std::array{"#", "#{", "#{}"}[random() % 3] + number + "}")
             .first;
    if (!history) histories[channel] = store->history(channel, {});
    const std::uint64_t text = random() % 1000;
    each = {.channel = channel, .history = history.get(), .line = line(text, text)};
    group.push_back(&each);
    expected.push_back(said.emplace(channel, text).second ? keep : block);
  }
  store->desk().record(group);
  for (std::size_t i = 0; i < all.size(); ++i) ASSERT_EQ(all[i].verdict, expected[i]) << i;
}

/// The known forms of a channel, each with the message that brought it.
class FormsByMessage {
 public:
  explicit FormsByMessage(Seconds remember) : remember_(remember) {}

  void forget(const Line& said) {
    for (const Fingerprint form : {said.as_said, said.without_nicknames}) forms_.erase(form);
  }

  /// Returns the verdict, and whether the line is the message's own text.
  std::pair<Verdict, bool> record(const Line& said, std::uint64_t message) {
    std::erase_if(forms_,
                  [&](const auto& form) { return said.time - form.second.last_said >= remember_; });
    bool known = false;
    bool own = false;
    for (const Fingerprint form : {said.as_said, said.without_nicknames}) {
      known |= forms_.contains(form);
      own |= forms_.contains(form) && message != 0 && forms_[form].message == message;
    }
    const Verdict verdict = known && !own ? block : keep;
    for (const Fingerprint form : {said.as_said, said.without_nicknames}) {
      const Known fresh{said.time, verdict == keep ? message : 0};
      forms_.try_emplace(form, fresh).first->second.last_said = said.time;
    }
    return {verdict, own};
  }

 private:
  struct Known {
    Time last_said;
    std::uint64_t message;
  };

  Seconds remember_;
  std::map<Fingerprint, Known> forms_;
};

void expect_edits_told_from_repeats(Store& store, const char* channel,
                                    std::optional<Seconds> remember) {
  const auto history = store.history(channel, remember);
  FormsByMessage reference(remember.value_or(24h));
  std::mt19937_64 random(1);
  int edits = 0;
  for (Seconds now{}; now < 300s; ++now) {
    const std::uint64_t text = random() % 30;
    const Line said = line(random() % 2 == 0 ? text : 100 + random() % 30, text, now);
    if (random() % 5 == 0) {
      history->forget(said);
      reference.forget(said);
      continue;
    }
    Submission one{channel, remember, history.get(), "ann", said};
    one.wants_peek = true;
    one.message = (random() % 3) * 0x7FFF'FFFF'FFFF'FFFF;
    const std::pair<Verdict, bool> expected = reference.record(said, one.message);
    for (const auto step : {&Desk::look_up, &Desk::record}) {
      (store.desk().*step)(std::array{&one});
      ASSERT_EQ(std::pair(one.verdict, one.own_text), expected) << now.count();
    }
    edits += static_cast<int>(expected.second);
  }
  EXPECT_GT(edits, 10);
}

TEST_P(EachStore, TellsEditsFromRepeatsAsAMapOfMessagesDoes) {
  expect_edits_told_from_repeats(*store, "#lasting", std::nullopt);
  expect_edits_told_from_repeats(*store, "#brief", 40s);
}

TEST_P(EachStore, LetsReceiptsExpire) {
  const Clerk clerk(*store);
  const auto verdict_at = [&](Seconds at) {
    return clerk.after(&Desk::record, clerk.submission(line(1, 1, at), 7)).verdict;
  };
  EXPECT_EQ(verdict_at(0s), keep);
  EXPECT_EQ(verdict_at(99s), keep);
  EXPECT_EQ(verdict_at(100s), block);
  EXPECT_TRUE(clerk.after(&Desk::look_up, clerk.submission(line(1, 1, 199s), 7)).receipt ==
              Receipt{block});
  EXPECT_FALSE(clerk.after(&Desk::look_up, clerk.submission(line(1, 1, 200s), 7)).receipt);
}

INSTANTIATE_TEST_SUITE_P(Store, EachStore, testing::Values("memory", "sqlite", "redis", "cluster"),
                         [](const auto& instance) { return instance.param; });

}  // namespace
}  // namespace unsaid::store
