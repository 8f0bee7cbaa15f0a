// Writes a seeded workload to stdout.
//
//   chat_workload SHAPE LINES
//
// batch      the R9K task's format, shaped like real chat
// irc        a log of the same chat, with joins and parts
// scripts    that log with a third of its lines in other scripts
// nicknames  the task's format, where every word is a nickname
// huge       the task's format, with as many bytes in one line
// prefixes   the task's format, where nicknames, words and lines share long prefixes

#include <cstdio>
#include <stdexcept>

#include <fmt/format.h>

#include "chatter.h"
#include "text/lines.h"

namespace unsaid::bench {
namespace {

void print_header(const std::vector<std::string>& nicknames, std::uint64_t lines) {
  fmt::print("{} {}\n{}\n", nicknames.size(), lines, fmt::join(nicknames, " "));
}

const std::string& anyone(Chatter& chatter) {
  return chatter.nicknames()[chatter.below(Chatter::nickname_count)];
}

void print_batch(Chatter& chatter, std::uint64_t lines, bool in_one_line) {
  print_header(chatter.nicknames(), in_one_line ? 1 : lines);
  for (std::uint64_t i = 1; i <= lines; ++i) {
    fmt::print("{}{}", chatter.line(anyone(chatter)), in_one_line && i < lines ? ' ' : '\n');
  }
}

void print_log(Chatter& chatter, std::uint64_t lines) {
  std::vector<std::string> present(150);
  for (std::string& name : present) name = anyone(chatter);
  for (std::uint64_t i = 0; i < lines; ++i) {
    std::string& person = present[chatter.below(present.size())];
    if (chatter.chance(1)) {
      fmt::print("=== {0} [n={0}@example.org]  has left #room []\n", person);
    } else if (chatter.chance(3)) {
      person = anyone(chatter);
      fmt::print("=== {0} [n={0}@example.org]  has joined #room\n", person);
    } else {
      const std::uint64_t minute = i / 20;
      fmt::print("[{:02}:{:02}] <{}> {}\n", minute / 60 % 24, minute % 60, person,
                 chatter.line(present[chatter.below(present.size())]));
    }
  }
}

void print_nicknames(Chatter& chatter, std::uint64_t lines) {
  print_header(chatter.nicknames(), lines);
  for (std::uint64_t i = 0; i < 7 * lines; ++i) {
    fmt::print("{}{}", anyone(chatter), i % 7 == 6 ? '\n' : ' ');
  }
}

void print_prefixes(Chatter& chatter, std::uint64_t lines) {
  const auto word = [](std::size_t number) { return fmt::format("{:a>28}", number); };
  std::vector<std::string> nicknames(Chatter::nickname_count);
  for (std::size_t i = 0; i < nicknames.size(); ++i) nicknames[i] = word(2 * i);
  print_header(nicknames, lines);
  for (std::uint64_t i = 0; i < lines; ++i) {
    fmt::print("{} {}\n", word(chatter.below(2 * nicknames.size())), word(i));
  }
}

void print_workload(std::string_view shape, std::uint64_t lines) {
  Chatter chatter(9000, shape == "scripts" ? 33 : 0);
  if (shape == "batch" || shape == "huge") {
    print_batch(chatter, lines, shape == "huge");
  } else if (shape == "irc" || shape == "scripts") {
    print_log(chatter, lines);
  } else if (shape == "nicknames") {
    print_nicknames(chatter, lines);
  } else if (shape == "prefixes") {
    print_prefixes(chatter, lines);
  } else {
    throw std::invalid_argument("unknown shape");
  }
}

}  // namespace
}  // namespace unsaid::bench

int main(int argc, char** argv) try {
  const auto lines = argc == 3 ? unsaid::text::parse_unsigned(argv[2]) : std::nullopt;
  if (!lines) throw std::invalid_argument("usage: chat_workload SHAPE LINES");
  unsaid::bench::print_workload(argv[1], *lines);
} catch (const std::exception& error) {
  std::fprintf(stderr, "chat_workload: %s\n", error.what());
  return 1;
}
