#include "store/redis/encoding.h"
#include "store/redis/parts.h"

namespace unsaid::store::redis {
namespace {

using Results = std::span<const Reply>;

std::string ticket_of(const Submission& each) {
  return each.ticket ? field_of('r', *each.ticket) : "";
}

std::string person_of(const Submission& each) {
  return std::string("p").append(each.person);
}

std::string end_of_window(const Submission& each) {
  return each.ticket ? encode(each.line.time + each.retry_window) : "";
}

void read_verdict(Submission& each, const Reply& letter) {
  each.verdict = decode_verdict(letter);
  each.own_text = letter.text == "o";
}

void read_receipt(Submission& each, const Reply& stored) {
  each.receipt.reset();
  if (each.ticket && !stored.text.empty()) {
    each.receipt = Receipt{decode_verdict(stored), stored.text.substr(1)};
  }
}

class RedisDesk final : public Desk {
 public:
  explicit RedisDesk(Channels& channels) : channels_(channels) {}

  void look_up(Group group) override {
    run(
        steps::look_up, group,
        [](const Submission& each, Arguments& arguments) {
          if (each.wants_peek) {
            append_line(each.line, each.remember, each.message, arguments);
          } else {
            arguments.insert(arguments.end(), {"", "", "", encode(each.line.time), ""});
          }
          arguments.insert(arguments.end(), {ticket_of(each), person_of(each)});
        },
        [this](Submission& each, Results results) {
          if (each.wants_peek) read_verdict(each, results[0]);
          read_receipt(each, results[1]);
          each.standing = decode_standing(channels_.client(), results[2].text);
        });
  }

  void record(Group group) override {
    run(
        steps::record, group,
        [](const Submission& each, Arguments& arguments) {
          append_line(each.line, each.remember, each.message, arguments);
          arguments.insert(arguments.end(), {ticket_of(each), end_of_window(each)});
        },
        [](Submission& each, Results results) {
          read_verdict(each, results[0]);
          read_receipt(each, results[0]);
        });
  }

  void settle(Group group) override {
    run(
        steps::settle, group,
        [](const Submission& each, Arguments& arguments) {
          arguments.insert(arguments.end(),
                           {person_of(each), encode(each.standing),
                            each.new_standing ? encode(*each.new_standing) : "=",
                            encode(each.line.time), ticket_of(each), end_of_window(each),
                            each.verdict == Verdict::block ? "b" : "k", each.answer});
        },
        [this](Submission& each, Results results) {
          each.settled = results[0].text == "y";
          read_receipt(each, results[1]);
          each.standing = decode_standing(channels_.client(), results[2].text);
        });
  }

 private:
  template <class Append, class Take>
  void run(Step step, Group group, Append append, Take take) {
    Items items{group.size(), [&](std::size_t i) { return group[i]->channel; },
                [&](std::size_t i, Arguments& arguments) { append(*group[i], arguments); },
                [&](std::size_t i, Results results) { take(*group[i], results); }};
    if (step.name == steps::record.name) {
      items.remember = [&](std::size_t i) { return group[i]->remember; };
    }
    channels_.run(step, items);
  }

  Channels& channels_;
};

}  // namespace

std::unique_ptr<Desk> open_desk(Channels& channels) {
  return std::make_unique<RedisDesk>(channels);
}

}  // namespace unsaid::store::redis
