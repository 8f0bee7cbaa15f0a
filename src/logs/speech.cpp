#include "logs/speech.h"

#include "text/lines.h"

namespace unsaid::logs {
namespace {

using Kind = Entry::Kind;

Entry message(std::string_view nick, std::string_view text) {
  if (nick.empty()) return {};
  text::take_prefix(text, " ");
  // Without a stamp of its own, GCC clears the whole entry with a slow string instruction.
  const Stamp none;
  return {.kind = Kind::message, .nick = nick, .text = text, .stamp = none};
}

/// `rest` follows the first dash.
Entry parse_notice(std::string_view rest, Storage& storage) {
  std::size_t end = rest.find("- ");
  if (end == std::string_view::npos && rest.ends_with('-')) end = rest.size() - 1;
  if (end == std::string_view::npos || rest[0] == '-' || rest[0] == '!') return {};
  const std::string_view sender = rest.substr(0, end);
  return message(mend_nick(sender.substr(0, sender.find_first_of(":(")), storage),
                 rest.substr(end + 1));
}

/// `rest` follows the opening bracket. This is a message to the channel's ops alone.
Entry parse_aside(std::string_view rest, Storage& storage) {
  const std::size_t end = rest.find(')');
  const std::size_t slash = rest.substr(0, end).find('/');
  if (end == std::string_view::npos || slash == std::string_view::npos ||
      rest.substr(slash + 1, 2).find_first_of("#&") == std::string_view::npos) {
    return {};
  }
  return message(mend_nick(rest.substr(0, slash), storage), rest.substr(end + 1));
}

}  // namespace

std::string_view without_rank(std::string_view nick) {
  const auto is_rank = [](char c) {
    return c == '@' || c == '+' || c == '%' || c == '&' || c == '~' || c == '!' || c == ' ';
  };
  while (nick.size() > 1 && is_rank(nick[0])) nick.remove_prefix(1);
  return nick;
}

std::string_view mend_nick(std::string_view nick, Storage& storage) {
  nick = without_rank(nick);
  if (nick.find(' ') == std::string_view::npos) return nick;
  std::string mended;
  for (std::size_t i = 0; i < nick.size(); ++i) {
    if (nick[i] != ' ') {
      mended += nick[i];
    } else if (i == 0 || nick[i - 1] != ']') {
      return {};
    }
  }
  return storage.keep(mended);
}

Entry parse_action(std::string_view rest) {
  const std::string_view nick = text::take_word(rest);
  return message(without_rank(nick), rest);
}

Entry parse_speech(std::string_view rest, Storage& storage) {
  if (text::take_prefix(rest, "<")) {
    const std::size_t end = rest.find('>');
    if (end == std::string_view::npos) return {};
    return message(mend_nick(rest.substr(0, end), storage), rest.substr(end + 1));
  }
  if (text::take_prefix(rest, " * ") || text::take_prefix(rest, "* ")) return parse_action(rest);
  if (text::take_prefix(rest, "-")) return parse_notice(rest, storage);
  if (text::take_prefix(rest, "(")) return parse_aside(rest, storage);
  return {};
}

std::optional<Entry> parse_masked_movement(std::string_view event) {
  const std::string_view nick = without_rank(text::take_word(event));
  const std::string_view mask = text::take_word(event);
  if (mask.find_first_of("([<") != 0 || mask.find('@') == std::string_view::npos)
    return std::nullopt;
  text::take_prefix(event, " has ");
  const std::string_view verb = text::take_word(event);
  if (verb == "joined") return Entry{Kind::join, nick};
  if (verb == "left" || verb == "quit" || verb == "Quit") return Entry{Kind::leave, nick};
  return std::nullopt;
}

Entry parse_rename_or_kick(std::string_view event) {
  const std::string_view nick = without_rank(text::take_word(event));
  if (text::take_prefix(event, " is now known as ")) {
    return {.kind = Kind::rename, .nick = nick, .text = without_rank(text::take_word(event))};
  }
  if (event.starts_with(" was kicked ")) return {.kind = Kind::leave, .nick = nick};
  return {.kind = Kind::other};
}

}  // namespace unsaid::logs
