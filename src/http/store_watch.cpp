#include "http/store_watch.h"

#include <string>
#include <utility>

namespace unsaid::http {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::string_view probed_channel = "healthz";
constexpr std::string_view nobody = "\n";

constexpr auto slow = 100ms;
constexpr auto trouble_lasts = 10s;

/// A store that takes reads and refuses writes fails and recovers with every other round.
constexpr auto report_interval = 10s;

}  // namespace

StoreWatch::StoreWatch(store::Store& store, Log log) : store_(store), log_(std::move(log)) {
  store_.set_patience(patience);
}

StoreWatch::~StoreWatch() {
  stopping_ = true;
  if (recovery_.valid()) recovery_.wait();
}

bool StoreWatch::is_recovering() {
  if (!recovery_.valid()) return false;
  if (recovery_.wait_for(0s) != std::future_status::ready) return true;
  recovery_.get();
  return false;
}

bool StoreWatch::sweep(Time now) {
  if (is_recovering()) return false;
  try {
    return store_.sweep(now);
  } catch (const store::StoreGone&) {
    if (up_) attempt([] {});
  } catch (const store::StoreError& error) {
    if (up_ && std::exchange(sweep_failure_, error.what()) != error.what()) {
      log_("cannot free expired lines for now: " + sweep_failure_);
    }
  }
  return false;
}

bool StoreWatch::attempt(const std::function<void()>& work) {
  if (is_recovering()) return false;
  const Clock::time_point start = Clock::now();
  try {
    store_.transact(work);
    up_ = true;
    if (std::exchange(reported_, false)) log_("the store works again");
  } catch (const store::StoreError& error) {
    up_ = false;
    ++failures_;
    troubled_until_ = Clock::now() + trouble_lasts;
    if (start >= quiet_until_) {
      log_(std::string("answering 503 until the store works: ") + error.what());
      reported_ = true;
      quiet_until_ = start + report_interval;
    }
    if (Clock::now() - start > slow) {
      recovery_ = std::async(std::launch::async, [this] { wait_for_recovery(); });
    }
  }
  return up_;
}

void StoreWatch::probe() {
  if (is_troubled() || !up_) {
    store_.set_standing(probed_channel, nobody, {.strikes = 1});
    store_.set_standing(probed_channel, nobody, {});
  } else {
    touch();
  }
}

void StoreWatch::touch() {
  store_.standing(probed_channel, nobody);
}

void StoreWatch::wait_for_recovery() {
  while (!stopping_) {
    const Clock::time_point start = Clock::now();
    try {
      store_.transact([this] { touch(); });
      return;
    } catch (const store::StoreError&) {
      if (Clock::now() - start <= slow) return;  // Perhaps only this shard is down.
    }
  }
}

}  // namespace unsaid::http
