#include <stdexcept>

#include "r9k/batch.h"
#include "unsaid/r9k.h"

namespace unsaid {
namespace {

std::string_view checked(std::string_view text) {
  if (text.size() > message_limit) throw std::length_error("unsaid: text is longer than 64 MiB");
  return text;
}

}  // namespace

struct Judge::State {
  State(Rules rules, const Secret& secret, History* borrowed)
      : own_history(borrowed == nullptr ? make_memory_history() : nullptr),
        history(borrowed == nullptr ? own_history.get() : borrowed),
        fingerprinter(secret),
        nicknames(rules),
        batch(rules) {}

  /// Judges as many of the messages as make a good batch, and returns how many that was.
  std::size_t judge_some(std::span<const std::string_view> messages, std::span<Verdict> verdicts) {
    constexpr std::size_t batch_bytes = std::size_t{128} << 10;
    r9k::Messages& input = batch.start();
    while (input.size() < messages.size() && input.text.size() < batch_bytes) {
      input.add(messages[input.size()]);
    }
    const std::span<Line> lines = batch.run(nicknames, fingerprinter);
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    for (Line& line : lines) line.time = now;
    history->record(lines, verdicts.first(lines.size()));
    return lines.size();
  }

  std::unique_ptr<History> own_history;
  History* history;
  r9k::Fingerprinter fingerprinter;
  r9k::Nicknames nicknames;
  r9k::Batch batch;
};

Judge::Judge(Rules rules, const Secret& secret)
    : state_(std::make_unique<State>(rules, secret, nullptr)) {}

Judge::Judge(Rules rules, const Secret& secret, History& history)
    : state_(std::make_unique<State>(rules, secret, &history)) {}

Judge::Judge(Judge&&) noexcept = default;
Judge& Judge::operator=(Judge&&) noexcept = default;
Judge::~Judge() = default;

void Judge::add_nickname(std::string_view nickname) {
  state_->nicknames.add(checked(nickname));
}

void Judge::remove_nickname(std::string_view nickname) {
  state_->nicknames.remove(checked(nickname));
}

void Judge::add_common_word(std::string_view word) {
  state_->nicknames.add_common_word(checked(word));
}

Verdict Judge::judge(std::string_view message) {
  Verdict verdict{};
  checked(message);
  state_->judge_some({&message, 1}, {&verdict, 1});
  return verdict;
}

std::vector<Verdict> Judge::judge(std::span<const std::string_view> messages) {
  for (const std::string_view message : messages) checked(message);
  std::vector<Verdict> verdicts(messages.size());
  for (std::size_t done = 0; done < messages.size();) {
    done += state_->judge_some(messages.subspan(done), std::span(verdicts).subspan(done));
  }
  return verdicts;
}

std::string Judge::normalise(std::string_view message) {
  state_->batch.start().add(checked(message));
  state_->batch.run(state_->nicknames, state_->fingerprinter);
  return std::string(state_->batch.normalised(0));
}

}  // namespace unsaid
