// WeeChat's logs have three columns, with tabs between them:
//
//   2006-12-20 12:34:56   @nick   text
//   2006-12-20 12:34:56    *      nick text
//   2006-12-20 12:34:56   -->     nick (user@host) has joined #chan
//   2006-12-20 12:34:56   --      Notice(nick): text

#include "logs/formats.h"
#include "logs/speech.h"
#include "logs/stamps.h"

namespace unsaid::logs {
namespace {

using Kind = Entry::Kind;
constexpr std::size_t npos = std::string_view::npos;

Entry parse_departure(std::string_view rest) {
  const std::string_view nick = text::take_word(rest);
  if (text::take_prefix(rest, " has kicked ")) {
    return {.kind = Kind::leave, .nick = text::take_word(rest)};
  }
  // The mask tells a part or a quit from a kick in any language.
  if (rest.starts_with(" (") || rest.starts_with(" has left") || rest.starts_with(" has quit")) {
    return {.kind = Kind::leave, .nick = nick};
  }
  return {.kind = Kind::other};
}

/// A notice is "Notice(nick): text" or "Notice(nick) -> #chan: text".
Entry parse_network_line(std::string_view rest) {
  if (!text::take_prefix(rest, "Notice(")) return parse_rename_or_kick(rest);
  const std::size_t colon = rest.find(": ", rest.find(')'));
  if (colon == npos) return {.kind = Kind::other};
  return {.kind = Kind::message,
          .nick = without_rank(rest.substr(0, rest.find_first_of(" )"))),
          .text = rest.substr(colon + 2)};
}

Entry parse_columns(std::string_view rest) {
  const std::size_t tab = rest.find('\t');
  // The logger's own marks, at the start and the end of a session, have no second column.
  if (tab == npos) return {.kind = rest.starts_with("****") ? Kind::other : Kind::unknown};
  const std::string_view prefix = text::trim(rest.substr(0, tab));
  rest.remove_prefix(tab + 1);
  if (prefix == "*") return parse_action(rest);
  if (prefix == "-->") return {.kind = Kind::join, .nick = text::take_word(rest)};
  if (prefix == "<--") return parse_departure(rest);
  if (prefix == "--") return parse_network_line(rest);
  if (prefix.empty() || prefix == "=!=") return {.kind = Kind::other};
  return {.kind = Kind::message, .nick = without_rank(prefix), .text = rest};
}

}  // namespace

Entry parse_weechat(std::string_view line) {
  const Stamp stamp = take_stamp(line);
  if (!stamp.day) return {};
  text::take_prefix(line, "Z");
  if (!text::take_prefix(line, "\t")) return {};
  Entry entry = parse_columns(line);
  entry.stamp = stamp;
  return entry;
}

}  // namespace unsaid::logs
