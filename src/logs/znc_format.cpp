// The logs of ZNC's log module, which puts the date in the file's name:
//
//   [12:34:56] <nick> text    [12:34:56] *** Joins: nick (user@host)
//   [12:34:56] * nick text    [12:34:56] *** nick is now known as other
//   [12:34:56] -nick- text    [12:34:56] *** nick was kicked by op (reason)

#include "logs/formats.h"
#include "logs/speech.h"
#include "logs/stamps.h"

namespace unsaid::logs {
namespace {

using Kind = Entry::Kind;

Entry parse_event(std::string_view rest) {
  if (text::take_prefix(rest, "Joins: "))
    return {.kind = Kind::join, .nick = text::take_word(rest)};
  if (text::take_prefix(rest, "Parts: ") || text::take_prefix(rest, "Quits: ")) {
    return {.kind = Kind::leave, .nick = text::take_word(rest)};
  }
  return parse_rename_or_kick(rest);
}

}  // namespace

Entry parse_znc(std::string_view line, Storage& storage) {
  // A stamp without seconds is the irc format's, which has other events.
  if (line.find(']') == std::string_view("[12:34").size() || !text::take_prefix(line, "[")) {
    return {};
  }
  const Stamp stamp = take_stamp(line);
  if (!stamp.time_of_day || !text::take_prefix(line, "] ")) return {};
  Entry entry = text::take_prefix(line, "*** ") ? parse_event(line) : parse_speech(line, storage);
  entry.stamp = stamp;
  return entry;
}

}  // namespace unsaid::logs
