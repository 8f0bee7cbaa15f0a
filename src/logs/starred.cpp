#include "logs/starred.h"

#include <algorithm>
#include <initializer_list>

#include "logs/speech.h"
#include "logs/stamps.h"
#include "text/lines.h"

namespace unsaid::logs {
namespace {

using Kind = Entry::Kind;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [text](std::string_view start) { return text.starts_with(start); });
}

std::optional<Entry> parse_movement(std::string_view event) {
  if (text::take_prefix(event, "Joins: ")) return Entry{Kind::join, text::take_word(event)};
  if (text::take_prefix(event, "Parts: ") || text::take_prefix(event, "Quits: ")) {
    return Entry{Kind::leave, without_rank(text::take_word(event))};
  }
  return parse_masked_movement(event);
}

/// Whether a line with one star is worded as mIRC's own, and as hardly any action is.
bool is_report(std::string_view event) {
  if (starts_with_any(event, {"Now talking in #", "Topic is '", "Set by ", "Rejoined channel #",
                              "Attempting to rejoin channel #", "You were kicked from #"}) ||
      event == "Disconnected") {
    return true;
  }
  text::take_word(event);
  if (text::take_prefix(event, " is now known as ")) {
    return !text::take_word(event).empty() && text::trim(event).empty();
  }
  return starts_with_any(
      event, {" sets mode: +", " sets mode: -", " changes topic to '", " was kicked by "});
}

}  // namespace

Entry parse_speech_or_starred_event(std::string_view rest, Storage& storage) {
  const bool is_event = text::take_prefix(rest, "*** ");
  if (!is_event && !text::take_prefix(rest, "* ")) return parse_speech(rest, storage);
  if (const std::optional<Entry> movement = parse_movement(rest)) return *movement;
  return is_event || is_report(rest) ? parse_rename_or_kick(rest) : parse_action(rest);
}

Entry parse_session_mark(std::string_view line) {
  if (text::take_prefix(line, "Session Ident: ")) {
    return {.kind = Kind::other, .channel = text::trim(line)};
  }
  for (const std::string_view mark : {"Session Start: ", "Session Close: ", "Session Time: "}) {
    if (text::take_prefix(line, mark)) {
      return {.kind = Kind::other, .stamp = parse_english_date(line)};
    }
  }
  return {};
}

std::string_view without_colour(std::string_view line) {
  if (!text::take_prefix(line, "\003")) return line;
  return line.substr(std::min(line.find_first_not_of("0123456789"), line.size()));
}

}  // namespace unsaid::logs
