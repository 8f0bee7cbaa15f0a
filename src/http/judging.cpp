#include "http/judging.h"

#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

namespace unsaid::http {
namespace {

using moderation::Reason;
using moderation::Standing;
using store::Submission;

/// An author in a channel, as a pass goes through their lines.
struct Person {
  Standing standing;
  std::size_t last_line = 0;
};

struct Case {
  Check* check;
  Submission submission;
  Person* person = nullptr;
  bool admitted = false;  ///< Its author may speak, so it goes into the history.
  bool done = false;
};

Case case_of(store::Store& store, Check& check) {
  return {&check,
          {.channel = check.channel->key,
           .remember = check.channel->policy().remember,
           .history = &check.channel->history(store),
           .person = check.author,
           .line = check.line,
           .ticket = check.ticket,
           .retry_window = retry_window,
           .message = check.message}};
}

bool is_muted(const Check& check, const Standing& standing) {
  return !check.exempt && standing.is_muted(check.line.time);
}

void show_standing(Check& check, const Standing& standing) {
  check.answer.strikes = standing.strikes;
  if (is_muted(check, standing)) check.answer.mute_left = standing.muted_until - check.line.time;
}

Reason reason_for(Check& check, Verdict history, const Standing& standing) {
  moderation::Screen& screen = check.channel->rulebook->screen;
  if (!screen.must_assess(history)) return Reason::unsaid;
  if (!check.if_repeat) {
    check.if_repeat = screen.assess({.author = check.author,
                                     .exempt = check.exempt,
                                     .line = check.channel->salted(check.line),
                                     .history = Verdict::block,
                                     .message = check.message,
                                     .pardoned_at = standing.pardoned_at},
                                    check.wording);
  }
  return history == Verdict::keep ? Reason::unsaid : *check.if_repeat;
}

/// Answers a line that the history has judged, and counts any strike in `standing`.
void answer(Check& check, Verdict history, Standing& standing) {
  check.answer = {reason_for(check, history, standing)};
  if (check.answer.verdict() == Verdict::block) {
    check.answer.sanction = strike(check.channel->policy(), standing, check.line.time).kind;
  }
}

/// Takes the answer from the receipt, if that has one.
bool take_receipt(Case& each) {
  const std::optional<store::Receipt>& receipt = each.submission.receipt;
  if (!receipt || receipt->answer.empty()) return false;
  each.check->answer = from_receipt(receipt->answer);
  return true;
}

/// Three round trips, however many lines there are. Whether a line may be recorded depends on the
/// verdicts of its author's earlier ones, so those are foreseen from a peek. Only another process
/// can prove that wrong, and a line that was held back in error is left for another pass.
class Pass {
 public:
  Pass(store::Desk& desk, std::vector<Case>& cases) : desk_(desk), cases_(cases) {
    people_.reserve(cases.size());  // So that none moves.
    for (std::size_t i = 0; i < cases.size(); ++i) {
      cases[i].person = &people_[{cases[i].check->channel, cases[i].check->author}];
      cases[i].person->last_line = i;
    }
    for (std::size_t i = 0; i < cases.size(); ++i) {
      cases[i].submission.wants_peek = i < cases[i].person->last_line;
    }
  }

  void run() {
    desk_.look_up(select([](const Case&) { return true; }));
    take_retries();
    admit();
    desk_.record(select([](const Case& each) { return each.admitted; }));
    take_retries();
    settle();
  }

 private:
  using Key = std::pair<const Channel*, std::string_view>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const { return key.first->salt.low ^ hash(key.second); }
    r9k::KeyedHash hash;
  };

  template <class Predicate>
  store::Desk::Group select(Predicate wanted) {
    group_.clear();
    for (Case& each : cases_) {
      if (!each.done && wanted(each)) group_.push_back(&each.submission);
    }
    return group_;
  }

  /// It also starts each person from the standing that was read last.
  void take_retries() {
    for (Case& each : cases_) {
      each.person->standing = each.submission.standing;
      if (!each.done && take_receipt(each)) each.done = each.check->is_retry = true;
    }
  }

  void admit() {
    const bool some_speak_twice = people_.size() < cases_.size();
    for (Case& each : cases_) {
      // With a receipt, it was recorded by a try that got no further.
      const std::optional<store::Receipt>& receipt = each.submission.receipt;
      each.admitted = !each.done && each.check->has_text &&
                      (receipt || !is_muted(*each.check, each.person->standing));
      if (!each.admitted || !some_speak_twice) continue;
      const Verdict fresh = foresee(each);
      answer(*each.check, receipt ? receipt->history : fresh, each.person->standing);
    }
  }

  /// What the history will say of a line once it has this pass's earlier lines. Notes the line.
  Verdict foresee(const Case& each) {
    const Submission& submission = each.submission;
    const Line line = each.check->channel->salted(submission.line);
    bool known = submission.wants_peek && submission.verdict == Verdict::block;
    bool own_text = submission.wants_peek && submission.own_text;
    for (const Fingerprint form : {line.as_said, line.without_nicknames}) {
      const auto earlier = said_.find(form);
      if (earlier == said_.end()) continue;
      known = true;
      own_text = own_text || (submission.message != 0 && earlier->second == submission.message);
    }
    const bool kept = own_text || !known;
    for (const Fingerprint form : {line.as_said, line.without_nicknames}) {
      said_.emplace(form, kept ? submission.message : 0);
    }
    return kept ? Verdict::keep : Verdict::block;
  }

  void settle() {
    while (!select([](Case& each) { return decide(each); }).empty()) {
      desk_.settle(group_);
      for (Case& each : cases_) {
        if (each.done || each.submission.answer.empty()) continue;
        each.person->standing = each.submission.standing;
        each.done = each.submission.settled;
        if (each.done) take_receipt(each);  // A twin of this request may have been quicker.
      }
    }
  }

  /// Answers from the person's standing so far, and says whether there is anything to store.
  static bool decide(Case& each) {
    Check& check = *each.check;
    Submission& submission = each.submission;
    Standing& standing = each.person->standing;
    submission.standing = standing;
    submission.new_standing.reset();
    submission.answer.clear();
    if (each.admitted) {
      answer(check, submission.verdict, standing);
    } else if (is_muted(check, standing)) {
      check.answer = {};
    } else if (!check.has_text) {
      check.answer = {Reason::unsaid};
    } else {
      return false;
    }
    show_standing(check, standing);
    if (standing != submission.standing) submission.new_standing = standing;
    each.done = !submission.new_standing && !submission.ticket;
    if (!each.done) submission.answer = to_receipt(check.answer);
    return !each.done;
  }

  store::Desk& desk_;
  std::vector<Case>& cases_;
  boost::unordered_flat_map<Key, Person, KeyHash> people_;
  /// Each form in this pass, with the message that was kept for saying it first, or else 0.
  boost::unordered_flat_map<Fingerprint, std::uint64_t, r9k::KeyedHash> said_;
  std::vector<Submission*> group_;
};

}  // namespace

void judge(store::Store& store, std::span<Check> checks) {
  std::vector<Case> cases;
  cases.reserve(checks.size());
  boost::unordered_flat_map<Fingerprint, const Check*, r9k::KeyedHash> first_with;
  for (Check& check : checks) {
    check.is_retry = check.ticket && !first_with.emplace(*check.ticket, &check).second;
    if (!check.is_retry) cases.push_back(case_of(store, check));
  }
  while (!cases.empty()) {
    Pass(store.desk(), cases).run();
    std::erase_if(cases, [](const Case& each) { return each.done; });
  }
  for (Check& check : checks) {
    if (check.is_retry && check.ticket) check.answer = first_with.at(*check.ticket)->answer;
  }
}

void peek(store::Store& store, std::span<Check> checks) {
  if (checks.empty()) return;
  std::vector<Case> cases;
  cases.reserve(checks.size());
  std::vector<Submission*> group;
  for (Check& check : checks) {
    group.push_back(&cases.emplace_back(case_of(store, check)).submission);
    group.back()->wants_peek = true;
  }
  store.desk().look_up(group);

  for (Case& each : cases) {
    Check& check = *each.check;
    if (take_receipt(each)) continue;
    show_standing(check, each.submission.standing);
    if (is_muted(check, each.submission.standing)) continue;
    const Verdict history = check.has_text ? each.submission.verdict : Verdict::keep;
    const Reason reason = check.channel->rulebook->rehearsal.assess(
        {check.author, check.exempt, check.line, history}, check.wording);
    const bool floods_only = check.channel->policy().strike_on == moderation::Offence::flood;
    check.answer.reason = reason == Reason::repeat && floods_only ? Reason::no_flood : reason;
  }
}

}  // namespace unsaid::http
