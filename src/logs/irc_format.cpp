// The format of Ubuntu's public logs:
//
//   [12:34] <nick> text          === nick [user@host]  has joined #chan
//   [12:34]  * nick text         === nick is now known as other
//   [12:34] -nick:#chan- text    === nick text
//
// The older of those logs have a stray space after every "]", even inside a nickname.

#include <algorithm>
#include <array>

#include "logs/formats.h"
#include "text/lines.h"

namespace unsaid::logs {
namespace {

using Kind = Entry::Kind;
constexpr std::size_t npos = std::string_view::npos;

/// Takes "[12:34] ".
std::optional<Seconds> take_time(std::string_view& line) {
  if (line.size() < 8 || line[0] != '[' || line[3] != ':' || line[6] != ']' || line[7] != ' ' ||
      !std::ranges::all_of(std::array{line[1], line[2], line[4], line[5]}, text::is_digit)) {
    return std::nullopt;
  }
  const auto two_digits = [&line](std::size_t at) {
    return (line[at] - '0') * 10 + line[at + 1] - '0';
  };
  const Seconds time = std::chrono::hours(two_digits(1)) + std::chrono::minutes(two_digits(4));
  line.remove_prefix(8);
  return time;
}

/// A nickname without its op prefix and stray spaces, or nothing if it has other spaces.
std::string_view mend_nick(std::string_view nick, Storage& storage) {
  if (nick.size() > 1 && std::string_view("~&@%+ ").find(nick[0]) != npos) nick.remove_prefix(1);
  if (nick.find(' ') == npos) return nick;
  std::string& mended = storage.emplace_back();
  for (std::size_t i = 0; i < nick.size(); ++i) {
    if (nick[i] != ' ') {
      mended += nick[i];
    } else if (i == 0 || nick[i - 1] != ']') {
      return {};
    }
  }
  return mended;
}

Entry message(std::string_view nick, std::string_view text) {
  if (nick.empty()) return {};
  text::take_prefix(text, " ");
  return {.kind = Kind::message, .nick = nick, .text = text};
}

Entry action(std::string_view rest) {
  const std::string_view nick = text::take_word(rest);
  return message(nick, rest);
}

Entry parse_speech(std::string_view rest, Storage& storage) {
  if (text::take_prefix(rest, "<")) {
    const std::size_t end = rest.find('>');
    if (end == npos) return {};
    return message(mend_nick(rest.substr(0, end), storage), rest.substr(end + 1));
  }
  if (text::take_prefix(rest, " * ") || text::take_prefix(rest, "* ")) return action(rest);
  if (text::take_prefix(rest, "-")) {
    const std::size_t colon = rest.find(':');
    if (colon == npos) return {};
    const std::size_t end = std::min(rest.find(' ', colon), rest.size());
    if (rest[end - 1] != '-') return {};
    return message(mend_nick(rest.substr(0, colon), storage), rest.substr(end));
  }
  return {};
}

/// The nickname in "nick" or "nick [user@host] ".
std::string_view mover(std::string_view subject, Storage& storage) {
  subject = text::trim(subject);
  if (subject.ends_with(']') && subject.find('@') != npos) {
    for (std::size_t at = subject.find(" ["); at != npos; at = subject.find(" [", at + 1)) {
      if (subject[at - 1] != ']' || subject.find(" [", at + 1) == npos) {
        return mend_nick(subject.substr(0, at), storage);
      }
    }
  }
  return mend_nick(subject, storage);
}

/// Reads "nick [user@host] has VERB ...". Without the mask it may be somebody's action, so then
/// only a channel or a reason in brackets may follow.
std::string_view who_has(std::string_view verb, std::string_view rest, Storage& storage) {
  const std::size_t at = rest.find(verb);
  if (at == npos) return {};
  const std::string_view object = text::trim(rest.substr(at + verb.size()));
  const bool masked = text::trim(rest.substr(0, at)).ends_with(']');
  const bool plain_object =
      object.empty() ? verb == " has quit" : object.find_first_of("#&[(") == 0;
  return masked || plain_object ? mover(rest.substr(0, at), storage) : std::string_view();
}

Entry parse_event(std::string_view rest, Storage& storage) {
  if (rest.starts_with("mode/")) return {.kind = Kind::other};
  for (const auto& [verb, kind] : {std::pair{" has joined", Kind::join},
                                   {" has left", Kind::leave},
                                   {" has quit", Kind::leave}}) {
    const std::string_view nick = who_has(verb, rest, storage);
    if (!nick.empty()) return {.kind = kind, .nick = nick};
  }
  constexpr std::string_view renamed = " is now known as ";
  if (const std::size_t at = rest.find(renamed); at != npos) {
    const std::string_view before = mend_nick(rest.substr(0, at), storage);
    const std::string_view after = mend_nick(text::trim(rest.substr(at + renamed.size())), storage);
    if (!before.empty() && !after.empty())
      return {.kind = Kind::rename, .nick = before, .text = after};
  }
  return action(rest);
}

}  // namespace

Entry parse_irc(std::string_view line, Storage& storage) {
  const std::optional<Seconds> time = take_time(line);
  Entry entry;
  if (text::take_prefix(line, "=== ")) {
    entry = parse_event(line, storage);
  } else if (time) {
    entry = parse_speech(line, storage);
  }
  entry.stamp.time_of_day = time;
  return entry;
}

}  // namespace unsaid::logs
