#include "store/memory_store.h"

#include <map>
#include <utility>

#include "store/expiring_history.h"
#include "store/local_desk.h"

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

class MemoryStore final : public Store {
 public:
  explicit MemoryStore(std::size_t threads) : threads_(threads) {}

  bool is_durable() const override { return false; }
  const Secret& secret() const override { return secret_; }
  void transact(const std::function<void()>& work) override { work(); }

  std::unique_ptr<ChannelHistory> history(std::string_view channel,
                                          std::optional<Seconds> remember) override {
    if (remember) return make_expiring_history(expiring_[std::string(channel)], *remember);
    std::unique_ptr<History>& lines = lasting_[std::string(channel)];
    if (!lines) lines = make_memory_history(threads_);
    return std::make_unique<LastingHistory>(*lines);
  }

  moderation::Standing standing(std::string_view channel, std::string_view person) override {
    const auto found = standings_.find(Key(channel, person));
    return found == standings_.end() ? moderation::Standing{} : found->second;
  }

  void set_standing(std::string_view channel, std::string_view person,
                    const moderation::Standing& standing) override {
    if (standing == moderation::Standing{}) {
      standings_.erase(Key(channel, person));
    } else {
      standings_[Key(channel, person)] = standing;
    }
  }

  std::vector<Mute> mutes() override {
    std::vector<Mute> all;
    all.reserve(mutes_.size());
    for (const auto& [key, mute] : mutes_) all.push_back(mute);
    return all;
  }

  void put_mute(const Mute& mute) override { mutes_[Key(mute.channel, mute.mask)] = mute; }

  void remove_mute(std::string_view channel, std::string_view mask) override {
    mutes_.erase(Key(channel, mask));
  }

  Ledger& ledger() override { return *ledger_; }
  Desk& desk() override { return *desk_; }
  void set_patience(Seconds /*patience*/) override {}

 private:
  using Key = std::pair<std::string, std::string>;

  std::size_t threads_;
  Secret secret_ = random_secret();
  std::map<std::string, std::unique_ptr<History>> lasting_;
  std::map<std::string, std::shared_ptr<TimedLines>> expiring_;
  std::map<Key, moderation::Standing> standings_;
  std::map<Key, Mute> mutes_;
  std::unique_ptr<Ledger> ledger_ = make_memory_ledger();
  std::unique_ptr<Desk> desk_ = make_local_desk(*this, make_memory_receipts());
};

}  // namespace

std::unique_ptr<Store> make_memory_store(std::size_t threads) {
  return std::make_unique<MemoryStore>(threads);
}

}  // namespace unsaid::store
