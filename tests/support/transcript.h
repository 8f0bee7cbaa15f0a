#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace unsaid::test {

/// Takes one input of a transcript, such as '>' and "PING x", and returns the lines that it causes.
using Player = std::function<std::vector<std::string>(char kind, std::string_view input)>;

/// Fails the test unless `player` does exactly what `script` says. Each line of that starts with a
/// sign and a space. Lines with <, ! or = are what must follow from the input above them, lines
/// with # are comments, and all others are inputs.
void expect_transcript(std::string_view script, const Player& player);

/// Each line of `bytes`, without its CRLF, after "< ".
std::vector<std::string> as_sent(std::string_view bytes);

}  // namespace unsaid::test
