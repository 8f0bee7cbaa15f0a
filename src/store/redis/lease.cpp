#include "store/redis/lease.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include <fmt/core.h>

#include "store/redis/client.h"
#include "store/store.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::store::redis {
namespace {

constexpr std::chrono::seconds renewal_interval{1};

/// Holds the lease for ARGV[2] seconds, or gives it up for 0. Returns any other holder.
constexpr std::string_view lease_script = R"(
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return holder end
if ARGV[2] == '0' then
  redis.call('DEL', KEYS[1])
else
  redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
end)";

}  // namespace

class Lease::Keeper {
 public:
  Keeper(Address address, std::string holder, std::function<void(const std::string&)> lost)
      : client_(std::move(address)), holder_(std::move(holder)), lost_(std::move(lost)) {
    if (const auto rival = hold(term)) {
      client_.fail(fmt::format(
          "another bot is running on this store, on {}. Give this one a store of its own with "
          "?prefix=NAME; or if that one has just died, wait {} s",
          *rival, term.count()));
    }
    client_.set_patience(renewal_interval);
    thread_ = std::jthread([this](const std::stop_token& stop) { keep(stop); });
  }

 private:
  /// Returns where another holder runs, if there is one.
  std::optional<std::string> hold(Seconds time) {
    const Reply reply =
        client_.evaluate(lease_script, client_.key("bot"), {holder_, std::to_string(time.count())});
    if (reply.text.empty()) return std::nullopt;
    std::string_view rival = reply.text;
    return text::quote(text::take_word(rival));
  }

  /// An outage is for the store's own user to report.
  std::optional<std::string> try_to_hold(Seconds time) {
    try {
      return hold(time);
    } catch (const StoreError&) {
      return std::nullopt;
    }
  }

  void keep(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, renewal_interval, [&] { return stop.stop_requested(); })) {
      if (const auto rival = try_to_hold(term)) {
        lost_(fmt::format("{}: another bot has taken over this store, on {}",
                          client_.address().name(), *rival));
        return;
      }
    }
    try_to_hold(Seconds(0));
  }

  Client client_;
  std::string holder_;
  std::function<void(const std::string&)> lost_;
  std::jthread thread_;
};

Lease::Lease(Address address, std::string holder, std::function<void(const std::string&)> lost)
    : keeper_(std::make_unique<Keeper>(std::move(address), std::move(holder), std::move(lost))) {}

Lease::~Lease() = default;

}  // namespace unsaid::store::redis
