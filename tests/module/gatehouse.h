#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "plugin/gate.h"
#include "support/files.h"

namespace unsaid::test {

inline constexpr std::string_view passes = "passes";
inline constexpr std::string_view first_mute =
    "That line has been said before. You are muted for 4s.";

/// A gate with one channel, "#room", and a clock that moves only when it is told to.
class Gatehouse {
 public:
  /// It waits for the store for as long as a loaded machine can need.
  explicit Gatehouse(std::string store, std::string_view settings = "")
      : store_(std::move(store)), gate(setup(settings)) {}
  Gatehouse(const Gatehouse&) = delete;
  Gatehouse& operator=(const Gatehouse&) = delete;

  plugin::Setup setup(std::string_view settings, const std::string& wait = "60000ms") const {
    return plugin::Setup::read(store_, folder_.write("unsaid.toml", settings), wait);
  }

  static plugin::Speaker person(const std::string& nick) { return {{nick, nick, "host"}}; }

  plugin::Room& room() { return gate.open("#Room"); }

  std::string say(const plugin::Speaker& speaker, std::string_view text) {
    return gate.judge(room(), speaker, text, now).value_or(std::string(passes));
  }
  std::string say(const std::string& nick, std::string_view text) {
    return say(person(nick), text);
  }

  void pass(std::chrono::milliseconds time) {
    now.instant += time;
    now.date += time;
  }

  void drain() {
    if (!gate.drain(std::chrono::minutes(2))) throw std::runtime_error("the store is not done");
  }

  /// Says enough new lines, in no time, to have the channel judged from a snapshot.
  void make_busy() {
    for (int i = 0; i < 2 * plugin::Mirror::burst; ++i) say_filler();
    drain();
    say_filler();
  }

  int fillers() const { return fillers_; }

 private:
  void say_filler() { say("filler", "filler " + std::to_string(++fillers_)); }

  Scratch folder_;
  std::string store_;
  int fillers_ = 0;

 public:
  plugin::Gate gate;
  irc::Now now{irc::Instant(std::chrono::hours(1)),
               std::chrono::floor<Seconds>(std::chrono::system_clock::now())};
};

}  // namespace unsaid::test
