#include <algorithm>

#include <fmt/core.h>

#include "store/redis/encoding.h"
#include "store/redis/parts.h"

namespace unsaid::store::redis {
namespace {

/// Each action has a name of its own, by which a second try after a lost reply is known.
constexpr std::string_view append_script = R"(
if not redis.call('LPOS', KEYS[1], ARGV[1], 'MAXLEN', 1000) then
  redis.call('LPUSH', KEYS[1], ARGV[1])
  redis.call('LTRIM', KEYS[1], 0, ARGV[2] - 1)
end)";

class RedisLedger final : public Ledger {
 public:
  explicit RedisLedger(Client& client) : client_(client) {}

  std::vector<std::string> overrides(std::string_view channel, Override kind) override {
    std::vector<std::string> values;
    for (Reply& value : client_.command("SMEMBERS", key_of(channel, kind)).parts) {
      values.push_back(std::move(value.text));
    }
    std::ranges::sort(values);
    return values;
  }

  // SADD's own answer would be wrong after a lost reply.
  bool set_override(std::string_view channel, Override kind, std::string_view value,
                    bool present) override {
    const std::string key = key_of(channel, kind);
    const Arguments member{std::string(value)};
    if ((client_.command("SISMEMBER", key, member).text == "1") == present) return false;
    client_.command(present ? "SADD" : "SREM", key, member);
    return true;
  }

  void append(const Action& action) override {
    client_.evaluate(
        append_script, client_.key("actions"),
        {pack({encode(action.time), action.channel, action.actor, action.what, unique_name()}),
         std::to_string(action_limit)});
  }

  std::vector<Action> actions(std::string_view channel, std::size_t most) override {
    const std::size_t wanted = channel.empty() ? std::min(most, action_limit) : action_limit;
    const Reply newest_first =
        client_.command("LRANGE", client_.key("actions"), {"0", std::to_string(wanted)});
    std::vector<Action> found;
    for (const Reply& stored : newest_first.parts) {
      if (found.size() == most) break;
      Unpacker parts(client_, stored.text);
      Action action{parts.time(), parts.text(), parts.text(), parts.text()};
      if (channel.empty() || action.channel == channel) found.push_back(std::move(action));
    }
    std::ranges::reverse(found);
    return found;
  }

  std::vector<Dossier> dossiers(std::string_view channel) override {
    const Reply pairs = client_.command("HGETALL", dossiers_key(channel));
    std::vector<Dossier> found;
    for (std::size_t i = 0; i + 1 < pairs.parts.size(); i += 2) {
      Unpacker parts(client_, pairs.parts[i + 1].text);
      found.push_back({pairs.parts[i].text, decode_standing(client_, parts.text()),
                       decltype(Dossier::as_of)(std::chrono::milliseconds(parts.number()))});
    }
    return found;
  }

  void put_dossier(std::string_view channel, const Dossier& dossier) override {
    const std::string as_of = std::to_string(dossier.as_of.time_since_epoch().count());
    client_.command("HSET", dossiers_key(channel),
                    {dossier.person, pack({encode(dossier.standing), as_of})});
  }

 private:
  std::string dossiers_key(std::string_view channel) const {
    return client_.key("dossiers:").append(channel);
  }

  std::string key_of(std::string_view channel, Override kind) const {
    return client_.key(fmt::format("{}:{}", override_names[kind], channel));
  }

  Client& client_;
};

}  // namespace

std::unique_ptr<Ledger> open_ledger(Client& client) {
  return std::make_unique<RedisLedger>(client);
}

}  // namespace unsaid::store::redis
