#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <string>

#include "irc/clock.h"
#include "r9k/nicknames.h"
#include "unsaid/completion.h"

namespace unsaid::guard {

/// A channel's nicknames: those present, for Tab, and for the rules also those who left lately.
class Members {
 public:
  static constexpr std::chrono::minutes lately{10};
  static constexpr std::size_t departed_limit = 10'000;

  explicit Members(Rules rules) : rules_(rules), nicknames_(rules) {}

  void arrive(const std::string& nick);
  void depart(const std::string& nick, irc::Instant now);
  void depart_all(irc::Instant now);

  void set_common_words(std::span<const std::string> words);

  const r9k::Nicknames& nicknames(irc::Instant now);
  const completion::Dictionary& dictionary() const { return dictionary_; }

 private:
  struct Departure {
    std::string nick;
    irc::Instant time;
  };

  void forget_oldest();
  std::string canonical(const std::string& nick) const;

  Rules rules_;
  r9k::Nicknames nicknames_;
  completion::Dictionary dictionary_{completion::Case::ignore};
  std::set<std::string> present_;
  std::deque<Departure> departed_;
  std::map<std::string, std::size_t> holders_;  // Of each canonical name, present or departed.
};

}  // namespace unsaid::guard
