#include "store/redis/channels.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "channel_script.h"
#include "store/redis/encoding.h"
#include "text/input_error.h"

namespace unsaid::store::redis {
namespace {

/// A server does nothing else during a call, and this many items take it a millisecond or two.
constexpr std::size_t items_per_call = 500;

/// Of a request's words.
constexpr std::size_t may_stamp_index = 1;

}  // namespace

Channels::Channels(Address address, Rules rules)
    : client_(std::move(address), channel_script),
      header_(agree_on_header(client_, Header{rules, random_secret()})),
      caller_('c' + unique_name()) {}

void Channels::run(Step step, const Items& items) {
  std::map<std::string_view, std::vector<std::size_t>> by_channel;
  for (std::size_t i = 0; i < items.count; ++i) by_channel[items.channel(i)].push_back(i);

  // A channel has only one call under way, so no retry or redirect can change its order.
  for (std::size_t done = 0; !by_channel.empty(); done += items_per_call) {
    std::vector<Request> requests;
    std::vector<std::span<const std::size_t>> shares;
    for (const auto& [channel, all] : by_channel) {
      const std::string writer =
          items.remember ? encode(ChannelRetention{retention_.writer, items.remember(all[done])})
                         : "";
      Arguments arguments{
          stamp_, "", caller_, std::to_string(++serial_), writer, std::string(step.name)};
      shares.push_back(std::span(all).subspan(done, std::min(all.size() - done, items_per_call)));
      for (const std::size_t i : shares.back()) items.append_arguments(i, arguments);
      requests.push_back({client_.key("channel:").append(channel), std::move(arguments), true});
    }

    const std::vector<Reply> replies = call(requests);
    for (std::size_t i = 0; i < replies.size(); ++i) {
      const std::span<const Reply> results = replies[i].parts;
      if (!replies[i].text.empty() || results.size() != shares[i].size() * step.results) {
        client_.fail("its answer makes no sense");
      }
      for (std::size_t k = 0; step.results > 0 && k < shares[i].size(); ++k) {
        items.take_results(shares[i][k], results.subspan(k * step.results, step.results));
      }
    }
    std::erase_if(by_channel,
                  [&](const auto& entry) { return entry.second.size() <= done + items_per_call; });
  }
}

std::vector<Reply> Channels::run(Step step, std::string_view channel, const Arguments& arguments) {
  std::vector<Reply> results;
  run(step, {1, [&](std::size_t) { return channel; },
             [&](std::size_t, Arguments& all) {
               all.insert(all.end(), arguments.begin(), arguments.end());
             },
             [&](std::size_t, std::span<const Reply> its) {
               for (const Reply& each : its) results.push_back({each.text});
             }});
  return results;
}

// A channel is stamped with the secret that filled it, so the lines of two never mix unnoticed.
std::vector<Reply> Channels::call(std::vector<Request>& requests) {
  std::vector<Reply> replies = client_.run(requests);
  std::vector<Request> again;
  std::vector<Reply*> places;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (replies[i].text != "unstamped") continue;
    again.emplace_back(requests[i]).words[may_stamp_index] = "y";
    places.push_back(&replies[i]);
  }
  if (!again.empty()) {
    restore_header();
    std::vector<Reply> stamped = client_.run(again);
    for (std::size_t i = 0; i < places.size(); ++i) *places[i] = std::move(stamped[i]);
  }

  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (replies[i].text != "foreign") continue;
    restore_header();
    report_foreign(client_, requests[i].key);
  }
  return replies;
}

// A channel may be missing because the server has lost everything. With our secret back in place,
// processes that start later agree with us.
void Channels::restore_header() {
  try {
    if (agree_on_header(client_, header_).secret == header_.secret) return;
  } catch (const text::InputError&) {  // NOLINT(bugprone-empty-catch): It is not ours either.
  }
  client_.fail(
      "the store was upgraded, or emptied and made anew, since this process opened it; restart it");
}

void append_line(const Line& line, std::optional<Seconds> remember, std::uint64_t message,
                 Arguments& arguments) {
  arguments.push_back(field_of('l', line.as_said));
  arguments.push_back(
      line.without_nicknames == line.as_said ? "" : field_of('l', line.without_nicknames));
  arguments.push_back(remember ? encode(line.time - *remember) : "");
  arguments.push_back(encode(line.time));
  arguments.push_back(message == 0 ? "" : fmt::format("{:x}", message));
}

}  // namespace unsaid::store::redis
