#include "store/redis/channel_scan.h"

#include <algorithm>
#include <array>

namespace unsaid::store::redis {

std::vector<std::string> ChannelScan::next() {
  const std::string start = client_.key("channel:");
  within_shard_ = true;
  const Request scan{
      .words = {"SCAN", cursor_, "MATCH", start + '*', "COUNT", "500", "TYPE", "hash"},
      .slot = shards_.back()};
  const std::vector<Reply> replies = client_.run(std::array{scan});
  const std::vector<Reply>& page = replies[0].parts;
  if (page.size() != 2) client_.fail("its answer makes no sense");
  cursor_ = page[0].text;
  if (cursor_ == "0") skip_shard();

  std::vector<std::string> names;
  for (const Reply& key : page[1].parts) {
    if (key.text.starts_with(start)) names.push_back(key.text.substr(start.size()));
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

void ChannelScan::skip_shard() {
  if (!within_shard_) return;
  within_shard_ = false;
  shards_.pop_back();
  cursor_ = "0";
}

}  // namespace unsaid::store::redis
