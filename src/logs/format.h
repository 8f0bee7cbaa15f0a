#pragma once

#include <cstdint>
#include <string>

#include "text/names.h"

namespace unsaid::logs {

enum class Format : std::uint8_t { automatic, plain, irc, weechat, irssi, znc, jsonl };
inline constexpr text::Names<Format, 7> format_names{
    {"auto", "plain", "irc", "weechat", "irssi", "znc", "jsonl"}};

/// The names of the fields in JSON Lines.
struct JsonFields {
  std::string author = "author";
  std::string text = "text";
  std::string channel = "channel";
  std::string time = "time";
  std::string id = "id";
};

}  // namespace unsaid::logs
