#include "durability/kill_plan.h"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string_view>
#include <thread>

#include <gtest/gtest.h>

namespace unsaid::test {
namespace {

std::size_t number_from(const std::string& variable, std::size_t usual) {
  const char* const value = std::getenv(variable.c_str());
  if (value == nullptr) return usual;
  const char* const end = value + std::string_view(value).size();
  std::size_t number = 0;
  if (std::from_chars(value, end, number).ptr != end || number == 0) {
    throw std::invalid_argument(variable + " must be a whole number above 0");
  }
  return number;
}

}  // namespace

KillPlan::KillPlan()
    : wanted_(number_from("UNSAID_KILLS", 5)), seed_(number_from("UNSAID_KILL_SEED", 1)) {}

KillPlan::~KillPlan() {
  std::cout << kills_ << " kills with seed " << seed_ << '\n';
  for (const auto& [what, times] : tally_) std::cout << "  " << what << ": " << times << '\n';
}

bool KillPlan::wants_more() const {
  return kills_ < wanted_ && !testing::Test::HasFailure();
}

void KillPlan::sleep_evenly(Duration longest) {
  std::this_thread::sleep_for(longest * fraction());
}

void KillPlan::sleep_at_any_scale(Duration longest) {
  std::this_thread::sleep_for(longest / std::pow(1000, fraction()));
}

void KillPlan::count_kill(const std::string& moment) {
  ++kills_;
  count("killed " + moment);
}

double KillPlan::fraction() {
  return std::uniform_real_distribution<>()(random_);
}

}  // namespace unsaid::test
