#include "store/memory_histories.h"

#include <utility>
#include <vector>

namespace unsaid::store {
namespace {

class LastingHistory final : public LocalHistory {
 public:
  LastingHistory(History& lines, MemoryHistories::Messages& messages)
      : lines_(lines), messages_(messages) {}

  void record(std::span<const Line> lines, std::span<Verdict> verdicts) override {
    lines_.record(lines, verdicts);
  }
  Verdict peek(const Line& line) override { return lines_.peek(line); }
  bool sweep(Time /*now*/) override { return true; }

  bool forget(const Line& line) override {
    messages_.erase(line.as_said);
    messages_.erase(line.without_nicknames);
    return lines_.forget(line);
  }

  std::uint64_t message_of(Fingerprint form, Time /*now*/) override {
    const auto found = messages_.find(form);
    return found == messages_.end() ? 0 : found->second;
  }

  void set_message(Fingerprint form, std::uint64_t message) override { messages_[form] = message; }

  void add(std::span<const Sighting> sightings) override {
    for (const auto& [fingerprint, time] : sightings) {
      const Line line{fingerprint, fingerprint, time};
      Verdict ignored{};
      lines_.record({&line, 1}, {&ignored, 1});
    }
  }

 private:
  History& lines_;
  MemoryHistories::Messages& messages_;
};

/// One channel's part of a shared table, where its salt keeps its lines from any other's.
class SaltedHistory final : public LocalHistory {
 public:
  SaltedHistory(std::unique_ptr<LocalHistory> shared, Fingerprint salt)
      : shared_(std::move(shared)), salt_(salt) {}

  void record(std::span<const Line> lines, std::span<Verdict> verdicts) override {
    std::vector<Line> own;
    own.reserve(lines.size());
    for (const Line& line : lines) own.push_back(salted(line));
    shared_->record(own, verdicts);
  }
  Verdict peek(const Line& line) override { return shared_->peek(salted(line)); }
  bool forget(const Line& line) override { return shared_->forget(salted(line)); }
  bool sweep(Time now) override { return shared_->sweep(now); }

  void add(std::span<const Sighting> sightings) override {
    for (const auto& [fingerprint, time] : sightings) {
      const Sighting own{salted(fingerprint), time};
      shared_->add({&own, 1});
    }
  }

  std::uint64_t message_of(Fingerprint form, Time now) override {
    return shared_->message_of(salted(form), now);
  }

  void set_message(Fingerprint form, std::uint64_t message) override {
    shared_->set_message(salted(form), message);
  }

 private:
  Fingerprint salted(Fingerprint form) const {
    return {form.high ^ salt_.high, form.low ^ salt_.low};
  }
  Line salted(const Line& line) const {
    return {salted(line.as_said), salted(line.without_nicknames), line.time};
  }

  std::unique_ptr<LocalHistory> shared_;
  Fingerprint salt_;
};

}  // namespace

std::unique_ptr<ChannelHistory> MemoryHistories::open(std::string_view channel,
                                                      std::optional<Seconds> remember) {
  if (own_.size() < most_own_tables || own_.contains(channel)) {
    return open(own_[std::string(channel)], remember);
  }
  return std::make_unique<SaltedHistory>(open(shared_[remember], remember), salter_(channel));
}

std::unique_ptr<LocalHistory> MemoryHistories::open(Tables& tables,
                                                    std::optional<Seconds> remember) const {
  if (remember) {
    tables.remember = *remember;
    return make_expiring_history(tables.expiring, *remember);
  }
  if (!tables.lasting) tables.lasting = make_memory_history(threads_);
  return std::make_unique<LastingHistory>(*tables.lasting, tables.lasting_messages);
}

bool MemoryHistories::sweep(Time now, const Retention& retention) {
  constexpr std::size_t lines_per_step = 500'000;
  std::size_t seen = 0;
  for (auto each = own_.lower_bound(next_to_sweep_); each != own_.end(); ++each) {
    auto& [channel, tables] = *each;
    if (seen >= lines_per_step) {
      next_to_sweep_ = channel;
      return true;
    }
    if (!tables.expiring) continue;
    // A channel that now remembers for ever has no more use for this table.
    const Seconds lifetime =
        retention.lifetime(channel, {retention.writer, tables.remember}).value_or(tables.remember);
    seen += free_expired(*tables.expiring, now - lifetime);
  }
  next_to_sweep_.clear();
  for (auto& [remember, tables] : shared_) {
    if (tables.expiring) free_expired(*tables.expiring, now - tables.remember);
  }
  return false;
}

}  // namespace unsaid::store
