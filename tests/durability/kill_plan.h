#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <random>
#include <string>

namespace unsaid::test {

/// How often to kill, from UNSAID_KILLS, and when, from UNSAID_KILL_SEED. The seed fixes each
/// delay, but not how far a process gets in it, so the plan ends by printing what its kills did
/// hit.
class KillPlan {
 public:
  using Duration = std::chrono::duration<double>;

  KillPlan();
  KillPlan(const KillPlan&) = delete;
  KillPlan& operator=(const KillPlan&) = delete;
  ~KillPlan();

  std::size_t kills() const { return kills_; }

  /// False once there have been enough kills, or the test has failed.
  bool wants_more() const;

  /// Sleeps for up to `longest`, all times being as likely.
  void sleep_evenly(Duration longest);

  /// Sleeps for up to `longest`, each of the three powers of ten below it being as likely.
  void sleep_at_any_scale(Duration longest);

  void count_kill(const std::string& moment);

  /// Counts something that a kill left behind.
  void count(const std::string& finding, std::size_t times = 1) { tally_[finding] += times; }

 private:
  double fraction();

  std::size_t wanted_;
  std::size_t seed_;
  std::mt19937_64 random_{seed_};
  std::size_t kills_ = 0;
  std::map<std::string, std::size_t> tally_;
};

}  // namespace unsaid::test
