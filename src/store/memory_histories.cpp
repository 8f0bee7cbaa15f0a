#include "store/memory_histories.h"

#include <utility>
#include <vector>

namespace unsaid::store {
namespace {

class LastingHistory final : public ChannelHistory {
 public:
  explicit LastingHistory(History& lines) : lines_(lines) {}

  void record(std::span<const Line> lines, std::span<Verdict> verdicts) override {
    lines_.record(lines, verdicts);
  }
  Verdict peek(const Line& line) override { return lines_.peek(line); }
  bool forget(const Line& line) override { return lines_.forget(line); }
  bool sweep(Time /*now*/) override { return true; }

  void add(std::span<const Sighting> sightings) override {
    for (const auto& [fingerprint, time] : sightings) {
      const Line line{fingerprint, fingerprint, time};
      Verdict ignored{};
      lines_.record({&line, 1}, {&ignored, 1});
    }
  }

 private:
  History& lines_;
};

/// One channel's part of a shared table, where its salt keeps its lines from any other's.
class SaltedHistory final : public ChannelHistory {
 public:
  SaltedHistory(std::unique_ptr<ChannelHistory> shared, Fingerprint salt)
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

 private:
  Fingerprint salted(Fingerprint form) const {
    return {form.high ^ salt_.high, form.low ^ salt_.low};
  }
  Line salted(const Line& line) const {
    return {salted(line.as_said), salted(line.without_nicknames), line.time};
  }

  std::unique_ptr<ChannelHistory> shared_;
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

std::unique_ptr<ChannelHistory> MemoryHistories::open(Tables& tables,
                                                      std::optional<Seconds> remember) const {
  if (remember) return make_expiring_history(tables.expiring, *remember);
  if (!tables.lasting) tables.lasting = make_memory_history(threads_);
  return std::make_unique<LastingHistory>(*tables.lasting);
}

}  // namespace unsaid::store
