#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "http/examiner.h"
#include "http/metrics.h"
#include "http/store_watch.h"

namespace unsaid::http {

/// What clients have asked for since the last commit.
struct Agenda {
  std::vector<Check> checks;
  std::vector<Check> peeks;
  std::vector<Check> forgettings;
  std::vector<Check> pardons;
  bool probe = false;  ///< Somebody wants to know whether the store works.

  // Whether each of those found anything to remove.
  std::vector<bool> forgotten;
  std::vector<bool> pardoned;

  std::size_t size() const {
    return checks.size() + peeks.size() + forgettings.size() + pardons.size();
  }
};

/// Carries out agendas on a store. Its memory is bounded, whatever clients name.
class Moderator {
 public:
  /// `store` must outlive it.
  Moderator(const config::Settings& settings, store::Store& store, Log log);

  /// The check lasts until `trim`.
  Check read(const Fields& fields, Time now) {
    return examiner_.read(channels_.find(fields.channel), fields, now);
  }
  void trim() { channels_.trim(); }

  /// Fills in the results, in one commit. False if the store failed, and then they mean nothing.
  bool carry_out(Agenda& agenda);

  /// Frees some of what has expired in any channel. True if there is more to do at once.
  bool sweep_store(Time now) { return watch_.sweep(now); }

  bool is_troubled() const { return watch_.is_troubled(); }
  std::vector<Metric> metrics() const;

 private:
  void work_through(Agenda& agenda);
  void sweep(const Check& latest);
  void resume(std::span<Check> checks);
  void suspend(std::span<const Check> checks);
  void count(const Check& check);

  store::Store& store_;
  Channels channels_;
  Examiner examiner_;
  std::size_t unswept_ = 0;

  /// By ticket, the `if_repeat` of lines that the store then failed, so that a retry is not a copy.
  std::map<Fingerprint, moderation::Reason> suspended_;

  std::map<std::optional<moderation::Reason>, std::uint64_t> verdicts_;
  std::uint64_t strikes_ = 0;
  std::uint64_t retries_ = 0;
  StoreWatch watch_;  // Last, so that it has let go of the store before the channels' views do.
};

}  // namespace unsaid::http
