#include "store/redis/check.h"

#include <array>

#include <fmt/core.h>

#include "store/redis/encoding.h"
#include "store/redis/parts.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::store::redis {
namespace {

Reply ask_shard(Client& client, Slot shard, Arguments words) {
  return std::move(client.run(std::array{Request{.words = std::move(words), .slot = shard}})[0]);
}

/// Follows the cursor of SCAN or HSCAN to its end.
void scan(const Client& client, const std::function<Reply(const std::string& cursor)>& ask,
          const std::function<void(std::span<const Reply>)>& take) {
  std::string cursor = "0";
  do {
    const Reply page = ask(cursor);
    if (page.parts.size() != 2) client.fail("its answer makes no sense");
    cursor = page.parts[0].text;
    take(page.parts[1].parts);
  } while (cursor != "0");
}

std::uint64_t check_channel(Client& client, const Header& header, const std::string& key) {
  if (client.command("HGET", key, {"stamp"}).text != header.stamp()) report_foreign(client, key);
  const std::size_t line_size = field_of('l', {}).size();
  std::uint64_t fingerprints = 0;
  scan(
      client,
      [&](const std::string& cursor) {
        return client.command("HSCAN", key, {cursor, "COUNT", "4000"});
      },
      [&](std::span<const Reply> pairs) {
        for (; pairs.size() >= 2; pairs = pairs.subspan(2)) {
          const std::string& field = pairs[0].text;
          if (field.starts_with('p')) decode_standing(client, pairs[1].text);
          if (!field.starts_with('l')) continue;
          if (field.size() != line_size || !parse_number(pairs[1].text)) {
            report_damage(client, "some of its lines are malformed");
          }
          ++fingerprints;
        }
      });
  return fingerprints;
}

void check_settings(Client& client, Slot shard, std::vector<std::string>& warnings) {
  const std::string info = ask_shard(client, shard, {"INFO"}).text;
  const auto says = [&](const char* line) { return info.find(line) != std::string::npos; };
  const std::string node = text::printable(client.router().owner(shard).endpoint().name());
  if (says("\naof_enabled:0")) {
    warnings.push_back(node + " loses lines in a crash; set 'appendonly yes'");
  }
  if (says("\nmaxmemory_policy:allkeys")) {
    warnings.push_back(node + " may evict whole channels; set 'maxmemory-policy noeviction'");
  }
}

}  // namespace

Findings check_store(Address address) {
  Client client(std::move(address));
  const Header header = agree_on_header(client, std::nullopt);
  Findings findings{format_version, header.rules};
  const std::string start = client.key("channel:");
  const auto ledger = open_ledger(client);
  for (const Slot shard : client.router().shards()) {
    check_settings(client, shard, findings.warnings);
    scan(
        client,
        [&](const std::string& cursor) {
          return ask_shard(client, shard, {"SCAN", cursor, "MATCH", start + '*', "COUNT", "1000"});
        },
        [&](std::span<const Reply> keys) {
          for (const Reply& key : keys) {
            const std::string channel = key.text.substr(start.size());
            findings.fingerprints[channel] = check_channel(client, header, key.text);
            ledger->dossiers(channel);
          }
        });
  }
  // To read these is to check them.
  read_mutes(client);
  ledger->actions("", Ledger::action_limit);
  return findings;
}

}  // namespace unsaid::store::redis
