#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "report/transcript.h"

// What an operator might want to let through. In each function, `flooded` has a place for each
// record, and tells those that are part of a flood: nothing that mostly floods is suggested.
namespace unsaid::report {

/// From this many characters, people seldom repeat a line by chance.
inline constexpr std::uint32_t long_line = 40;

struct RepeatedLine {
  LineKey key;
  std::string text;
  std::uint32_t length = 0;
  std::uint64_t repeats = 0;
  std::uint64_t flooded = 0;
  std::uint64_t people = 0;  ///< Who have said it, the first time included.

  bool is_flood() const { return 2 * flooded > repeats; }
};

/// Up to `most` lines, the most repeated first.
std::vector<RepeatedLine> most_repeated(const Transcript& transcript,
                                        const std::vector<bool>& flooded, std::size_t most);

/// The people who look like bots, as indices, the most repetitive first.
std::vector<std::uint32_t> likely_bots(const Transcript& transcript,
                                       const std::vector<bool>& flooded);

/// The length, of at most 20, below which repeats outnumber new lines by the most. 0 if they never
/// do.
std::uint32_t fitting_min_length(const Transcript& transcript);

/// The first few of `lines` that are small talk, of at least `min_length` characters.
std::vector<std::string> everyday_phrases(const Transcript& transcript,
                                          std::span<const RepeatedLine> lines,
                                          std::uint32_t min_length);

}  // namespace unsaid::report
