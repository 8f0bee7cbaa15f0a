// The rules as plainly as they can be written, for the real thing to be compared with.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "unsaid/r9k.h"

namespace unsaid::test {

using Names = std::set<std::string, std::less<>>;

/// Under the chat rules this shares only `fold` and the character tables with the engine, and
/// `nicknames` are in lower case.
std::string reference_normalise(Rules rules, std::string_view message, const Names& nicknames);

/// Remembers whole texts, not fingerprints.
class ReferenceJudge {
 public:
  explicit ReferenceJudge(Rules rules) : rules_(rules) {}

  Verdict judge(std::string_view message, const Names& nicknames);

 private:
  Rules rules_;
  std::set<std::string> said_;
};

}  // namespace unsaid::test
