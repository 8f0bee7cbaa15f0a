#include "store/redis/address.h"

#include <algorithm>

#include <fmt/core.h>

#include "io/secret.h"
#include "text/input_error.h"
#include "text/lines.h"

namespace unsaid::store::redis {
namespace {

constexpr std::size_t url_limit = 8192;
constexpr std::size_t password_limit = 4096;
constexpr std::size_t prefix_limit = 64;
constexpr auto prefix_signs = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";

[[noreturn]] void refuse(std::string_view cause) {
  throw text::InputError(fmt::format(
      "the store's URL {}. It should look like redis://HOST:6379 or redis+cluster://HOST:6379",
      cause));
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

std::string percent_decoded(std::string_view text) {
  const std::optional<std::string> decoded = net::percent_decoded(text);
  if (!decoded) refuse("has a % without two hex digits; write a % itself as %25");
  if (decoded->find('\0') != std::string::npos) refuse("holds %00");
  return *decoded;
}

Endpoint parse_endpoint(std::string_view text) {
  const auto [host, port] = net::parse_authority(text, Endpoint().port);
  if (host.empty()) refuse("has no valid host");
  if (!port || *port == 0) refuse("has a port that is not a number from 1 to 65535");
  return {host, *port};
}

void read_options(std::string_view query, Address& address) {
  while (!query.empty()) {
    std::string_view value = take_until(query, '&');
    const std::string_view key = take_until(value, '=');
    if (key == "prefix") {
      address.prefix = value;
      if (value.empty() || value.size() > prefix_limit ||
          value.find_first_not_of(prefix_signs) != std::string_view::npos) {
        refuse(fmt::format("needs a prefix of 1 to {} letters, digits, '-', '_' or '.'",
                           prefix_limit));
      }
    } else if (key == "password_file" && !value.empty()) {
      address.password_file = percent_decoded(value);
    } else {
      refuse("has an option other than prefix=NAME and password_file=FILE");
    }
  }
}

}  // namespace

std::string Address::name() const {
  std::string url = cluster ? "redis+cluster://" : "redis://";
  for (const Endpoint& endpoint : endpoints) url += endpoint.name() + ',';
  url.pop_back();
  if (database != 0) url += fmt::format("/{}", database);
  if (prefix != Address().prefix) url += "?prefix=" + prefix;
  return url;
}

std::string Address::find_password() const {
  if (!password.empty()) return password;
  if (password_file.empty()) return io::read_secret({}, password_variable);
  const std::string content = io::read_secret(password_file, password_variable, password_limit);
  std::string_view rest = content;
  const std::string_view line = text::take_line(rest);
  if (line.empty() || !text::trim(rest).empty()) {
    throw text::InputError(password_file, "expected a password, on one line");
  }
  return std::string(line);
}

bool is_url(std::string_view address) {
  return address.find("://") != std::string_view::npos || address.starts_with("redis:") ||
         address.starts_with("redis+cluster:");
}

Address parse_address(std::string_view url) {
  if (url.size() > url_limit) refuse(fmt::format("is longer than {} bytes", url_limit));
  if (url.starts_with("rediss")) refuse("asks for TLS, which needs a tunnel such as stunnel");
  Address address{.cluster = text::take_prefix(url, "redis+cluster://")};
  if (!address.cluster && !text::take_prefix(url, "redis://")) refuse("is not of a known kind");
  address.without_password = address.cluster ? "redis+cluster://" : "redis://";

  // The last @ ends the password, so no part of one is ever taken for a host and shown.
  if (const std::size_t at = url.rfind('@'); at != std::string_view::npos) {
    std::string_view login = url.substr(0, at);
    url.remove_prefix(at + 1);
    // To redis-cli too, a lone word is a password.
    if (login.find(':') != std::string_view::npos) {
      const std::string_view user = take_until(login, ':');
      address.user = percent_decoded(user);
      if (!user.empty()) address.without_password += fmt::format("{}:@", user);
    }
    address.password = percent_decoded(login);
  }
  address.without_password += url;

  std::string_view database = take_until(url, '?');
  std::string_view hosts = take_until(database, '/');
  do {
    address.endpoints.push_back(parse_endpoint(take_until(hosts, ',')));
  } while (!hosts.empty());
  const auto number = text::parse_unsigned(database.empty() ? "0" : database);
  if (!number) refuse("has a database that is not a number");
  address.database = *number;
  read_options(url, address);

  if (address.cluster && address.database != 0) refuse("names a database, but a cluster has none");
  if (!address.cluster && address.endpoints.size() > 1) refuse("names several hosts");
  if (!address.password.empty() && !address.password_file.empty()) {
    refuse("has both a password and a password_file");
  }
  return address;
}

}  // namespace unsaid::store::redis
