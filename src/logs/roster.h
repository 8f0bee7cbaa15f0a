#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "logs/entry.h"
#include "r9k/nicknames.h"

namespace unsaid::logs {

/// Keeps a channel's nicknames current from its log. Logs often lack quits, so a name also expires
/// once `patience` lines have gone by without its owner speaking, joining or taking it.
class Roster {
 public:
  static constexpr std::uint64_t patience = 1000;

  /// `nicknames` must outlive the roster.
  explicit Roster(r9k::Nicknames& nicknames);
  ~Roster();

  /// Takes the channel's next line. Call it before the line is judged. It calls `before_change`
  /// whenever it is about to change the nicknames, so that lines can be judged in runs.
  void observe(const Entry& entry, const std::function<void()>& before_change);

 private:
  struct Members;

  void arrive(std::string_view nick, const std::function<void()>& before_change);
  void learn_spelling(std::string_view nick, const std::function<void()>& before_change);
  void leave(std::string_view canonical_nick, const std::function<void()>& before_change);

  r9k::Nicknames& nicknames_;
  std::unique_ptr<Members> members_;
  std::uint64_t line_ = 0;
  std::string scratch_;
};

}  // namespace unsaid::logs
