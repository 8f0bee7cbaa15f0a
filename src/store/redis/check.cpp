#include "store/redis/check.h"

#include <array>

#include <fmt/core.h>

#include "store/redis/channel_scan.h"
#include "store/redis/encoding.h"
#include "store/redis/parts.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::store::redis {
namespace {

Reply ask_shard(Client& client, Slot shard, Arguments words) {
  return std::move(client.run(std::array{Request{.words = std::move(words), .slot = shard}})[0]);
}

std::uint64_t check_channel(Client& client, const Header& header, const std::string& key) {
  const std::string stamp = client.command("HGET", key, {"stamp"}).text;
  // A sweep may have removed the channel since it was listed.
  if (stamp.empty() && client.command("EXISTS", key).text == "0") return 0;
  if (!stamp.starts_with(header.secret_tag())) report_foreign(client, key);
  const std::size_t line_size = field_of('l', {}).size();
  std::uint64_t fingerprints = 0;
  std::string cursor = "0";
  do {
    const Reply page = client.command("HSCAN", key, {cursor, "COUNT", "4000"});
    if (page.parts.size() != 2) client.fail("its answer makes no sense");
    cursor = page.parts[0].text;
    for (std::span pairs = page.parts[1].parts; pairs.size() >= 2; pairs = pairs.subspan(2)) {
      const std::string& field = pairs[0].text;
      std::string_view value = pairs[1].text;
      if (field.starts_with('p')) decode_standing(client, value);
      if (!field.starts_with('l')) continue;
      if (field.size() != line_size || !parse_number(text::take_word(value))) {
        report_damage(client, "some of its lines are malformed");
      }
      ++fingerprints;
    }
  } while (cursor != "0");
  return fingerprints;
}

bool syncs_seldom(Client& client, Slot shard) {
  try {
    const Reply setting = ask_shard(client, shard, {"CONFIG", "GET", "appendfsync"});
    return setting.parts.size() == 2 && setting.parts[1].text != "always";
  } catch (const StoreError&) {
    return false;  // This user may not read the settings.
  }
}

void check_settings(Client& client, Slot shard, std::vector<std::string>& warnings) {
  const std::string info = ask_shard(client, shard, {"INFO"}).text;
  const auto says = [&](const char* line) { return info.find(line) != std::string::npos; };
  const std::string node = text::printable(client.router().owner(shard).endpoint().name());
  if (says("\naof_enabled:0")) {
    warnings.push_back(node + " loses lines in a crash; set 'appendonly yes'");
  } else if (syncs_seldom(client, shard)) {
    warnings.push_back(node + " loses its latest lines in a power cut; set 'appendfsync always'");
  }
  if (says("\nmaxmemory_policy:allkeys")) {
    warnings.push_back(node + " may evict whole channels; set 'maxmemory-policy noeviction'");
  }
}

}  // namespace

Findings check_store(Address address) {
  Client client(std::move(address));
  const Header header = agree_on_header(client, std::nullopt);
  Findings findings{static_cast<int>(header.format), header.rules};
  for (const Slot shard : client.router().shards())
    check_settings(client, shard, findings.warnings);
  const auto ledger = open_ledger(client);
  for (ChannelScan channels(client); !channels.is_done();) {
    for (const std::string& channel : channels.next()) {
      findings.fingerprints[channel] =
          check_channel(client, header, client.key("channel:" + channel));
      ledger->dossiers(channel);
    }
  }
  // To read these is to check them.
  read_mutes(client);
  ledger->actions("", Ledger::action_limit);
  return findings;
}

}  // namespace unsaid::store::redis
