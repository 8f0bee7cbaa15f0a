#include "store/redis/upgrade.h"

#include <set>

#include <fmt/core.h>

#include "r9k/rules.h"
#include "store/redis/channel_scan.h"
#include "store/redis/encoding.h"
#include "store/redis/lease.h"
#include "store/redis/parts.h"

namespace unsaid::store::redis {
namespace {

constexpr std::string_view raise_versions_script = R"(
local stored = redis.call('HMGET', KEYS[1], 'format', 'rules_version')
if stored[1] and (stored[1] + 0 < ARGV[1] + 0 or stored[2] + 0 < ARGV[2] + 0) then
  redis.call('HSET', KEYS[1], 'format', math.max(stored[1], ARGV[1]),
             'rules_version', math.max(stored[2], ARGV[2]), 'upgrading', 1)
end)";

/// The bot's mutes and overrides are outside the channels' keys, so no stamp would stop it.
void refuse_beside_older_bot(Client& client) {
  if (client.command("EXISTS", client.key("bot")).text != "1") return;
  if (!agree_on_header(client, std::nullopt).is_outdated()) return;  // Then that bot is a new one.
  client.fail(fmt::format(
      "the store needs an upgrade, but the bot of an older unsaid is running on it. Stop that "
      "first; or if it has just died, wait {} s",
      Lease::term.count()));
}

/// Format 1 does not say who wrote to a channel, but only the bot leaves actions and mutes.
std::set<std::string> channels_of_the_bot(Client& client) {
  std::set<std::string> names;
  for (const Action& action : open_ledger(client)->actions("", Ledger::action_limit)) {
    names.insert(action.channel);
  }
  for (const Mute& mute : read_mutes(client)) names.insert(mute.channel);
  return names;
}

}  // namespace

// The header comes first, since a process reads it before it makes a channel. Then each channel
// gets the new stamp, which older processes compare with their own in every call.
void upgrade_store(Channels& channels) {
  if (!channels.header().is_outdated() && !channels.header().upgrading) return;
  Client& client = channels.client();
  if (channels.header().is_outdated()) refuse_beside_older_bot(client);
  client.evaluate(raise_versions_script, client.key("store"),
                  {std::to_string(format_version), std::to_string(r9k::rules_version)});

  const std::set<std::string> bots = channels_of_the_bot(client);
  for (ChannelScan scan(client); !scan.is_done();) {
    const std::vector<std::string> names = scan.next();
    channels.run(steps::upgrade,
                 {names.size(), [&](std::size_t i) { return std::string_view(names[i]); },
                  [&](std::size_t i, Arguments& arguments) {
                    arguments.push_back(
                        bots.contains(names[i]) ? encode(ChannelRetention{Writer::bot}) : "");
                  }});
  }
  client.command("HDEL", client.key("store"), {"upgrading"});
}

}  // namespace unsaid::store::redis
