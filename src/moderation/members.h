#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <string>

#include "r9k/nicknames.h"

namespace unsaid::moderation {

/// A live channel's nicknames, as the rules see them: those present, and those who left lately.
class Members {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  static constexpr std::chrono::minutes lately{10};
  static constexpr std::size_t departed_limit = 10'000;

  explicit Members(Rules rules) : rules_(rules), nicknames_(rules) {}

  void arrive(const std::string& nick);
  void depart(const std::string& nick, Instant now);
  void depart_all(Instant now);

  void set_common_words(std::span<const std::string> words);

  const r9k::Nicknames& nicknames(Instant now);

 private:
  struct Departure {
    std::string nick;
    Instant time;
  };

  void forget_oldest();
  std::string canonical(const std::string& nick) const;

  Rules rules_;
  r9k::Nicknames nicknames_;
  std::set<std::string> present_;
  std::deque<Departure> departed_;
  std::map<std::string, std::size_t> holders_;  // Of each canonical name, present or departed.
};

}  // namespace unsaid::moderation
