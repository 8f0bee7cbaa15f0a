// A general URL library is no help here: to it "#a,#b" and "##c" are malformed fragments.

#include "irc/url.h"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "irc/message.h"
#include "irc/names.h"
#include "text/input_error.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::irc {
namespace {

[[noreturn]] void refuse(std::string_view cause) {
  throw text::InputError(
      fmt::format("the URL {}. It should look like ircs://irc.example.org:6697/#room", cause));
}

std::string percent_decoded(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view digits = text.substr(i + 1, 2);
    unsigned char byte = 0;
    const bool escape = text[i] == '%' && digits.size() == 2 &&
                        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    out += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return out;
}

void read_authority(std::string_view authority, Url& url) {
  if (authority.find('@') != std::string_view::npos) {
    refuse("must hold no user or password, which others could see");
  }
  if (text::take_prefix(authority, "[")) {
    url.host = take_field(authority, ']');
    text::take_prefix(authority, ":");
  } else {
    url.host = take_field(authority, ':');
  }
  const auto is_stray = [](char c) { return c <= ' ' || c == '#' || c == '?'; };
  if (url.host.empty() || std::ranges::any_of(url.host, is_stray)) refuse("has no valid host");

  url.port = url.tls ? 6697 : 6667;
  if (authority.empty()) return;
  const std::uint64_t port = text::parse_unsigned(authority).value_or(0);
  if (port == 0 || port > 65535) refuse("has a port that is not a number from 1 to 65535");
  url.port = static_cast<std::uint16_t>(port);
}

}  // namespace

std::string Url::authority() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

Url parse_url(std::string_view url) {
  Url parsed;
  parsed.tls = text::take_prefix(url, "ircs://");
  if (!parsed.tls && !text::take_prefix(url, "irc://")) refuse("must start with irc:// or ircs://");
  read_authority(take_field(url, '/'), parsed);
  if (url.find('?') != std::string_view::npos) {
    refuse("must hold no channel key, which others could see; write a ? in a name as %3F");
  }
  while (!url.empty()) {
    std::string name = percent_decoded(take_field(url, ','));
    if (!name.empty() && name.find_first_of("#&+!") != 0) name.insert(0, 1, '#');
    if (!is_channel_name(name))
      refuse(fmt::format("names {}, which is no channel", text::quote(name)));
    parsed.channels.push_back(std::move(name));
  }
  return parsed;
}

}  // namespace unsaid::irc
