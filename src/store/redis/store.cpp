#include "store/redis/store.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "store/redis/encoding.h"
#include "store/redis/parts.h"
#include "store/redis/sweeper.h"
#include "store/redis/upgrade.h"

namespace unsaid::store::redis {
namespace {

using moderation::Standing;

/// Longer than a failover takes with Redis's default settings.
constexpr Seconds usual_patience{30};

class RedisStore final : public Store {
 public:
  RedisStore(Address address, Rules rules) : channels_(std::move(address), rules) {
    client_.set_patience(usual_patience);
    upgrade_store(channels_);
  }

  bool is_durable() const override { return true; }
  const Secret& secret() const override { return channels_.header().secret; }
  void transact(const std::function<void()>& work) override { work(); }

  std::unique_ptr<ChannelHistory> history(std::string_view channel,
                                          std::optional<Seconds> remember) override {
    schedule_.note(remember);
    return open_history(channels_, channel, remember);
  }

  Standing standing(std::string_view channel, std::string_view person) override {
    Submission query{.channel = channel, .person = person};
    desk_->look_up(std::array{&query});
    return query.standing;
  }

  void set_standing(std::string_view channel, std::string_view person,
                    const Standing& standing) override {
    update_standing(channel, person, [&](Standing& stored) { stored = standing; });
  }

  // A swap only fails because another has succeeded, so somebody always gets on.
  Standing update_standing(std::string_view channel, std::string_view person,
                           const std::function<void(Standing&)>& change) override {
    Submission swap{.channel = channel, .person = person, .standing = standing(channel, person)};
    while (!swap.settled) {
      change(swap.new_standing.emplace(swap.standing));
      if (swap.new_standing == swap.standing) break;
      desk_->settle(std::array{&swap});
    }
    return swap.standing;
  }

  std::vector<Mute> mutes() override { return read_mutes(client_); }

  void put_mute(const Mute& mute) override {
    client_.command("HSET", client_.key("mutes"),
                    {pack({mute.channel, mute.mask}),
                     pack({mute.person, encode(mute.until), mute.nick, mute.setter,
                           mute.confirmed ? "1" : "0", mute.devoiced ? "1" : "0"})});
  }

  void remove_mute(std::string_view channel, std::string_view mask) override {
    client_.command("HDEL", client_.key("mutes"), {pack({channel, mask})});
  }

  Ledger& ledger() override { return *ledger_; }
  Desk& desk() override { return *desk_; }
  void set_patience(std::chrono::milliseconds patience) override { client_.set_patience(patience); }

  void set_retention(const Retention& retention) override {
    channels_.set_retention(retention);
    schedule_.start_soon();
  }

  bool sweep(Time now) override {
    return schedule_.run(now, [&] { return sweeper_.step(now); });
  }

 private:
  Channels channels_;
  Client& client_ = channels_.client();
  std::unique_ptr<Ledger> ledger_ = open_ledger(client_);
  std::unique_ptr<Desk> desk_ = open_desk(channels_);
  SweepSchedule schedule_;
  Sweeper sweeper_{channels_, schedule_};
};

}  // namespace

std::vector<Mute> read_mutes(Client& client) {
  const Reply pairs = client.command("HGETALL", client.key("mutes"));
  std::vector<Mute> all;
  for (std::size_t i = 0; i + 1 < pairs.parts.size(); i += 2) {
    Unpacker name(client, pairs.parts[i].text);
    Unpacker rest(client, pairs.parts[i + 1].text);
    all.push_back({name.text(), name.text(), rest.text(), rest.time(), rest.text(), rest.text(),
                   rest.number() != 0, rest.number() != 0});
  }
  std::ranges::sort(all, {}, [](const Mute& mute) { return std::tie(mute.channel, mute.mask); });
  return all;
}

std::unique_ptr<Store> open_store(Address address, Rules rules) {
  return std::make_unique<RedisStore>(std::move(address), rules);
}

}  // namespace unsaid::store::redis
