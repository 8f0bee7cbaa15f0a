#include "http/access.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/crypto.h>

#include "io/source.h"
#include "text/input_error.h"
#include "text/lines.h"
#include "text/printable.h"
#include "text/spelling.h"

namespace unsaid::http {
namespace {

using text::InputError;

constexpr std::size_t token_limit = 1024;

enum class Reach : std::uint8_t { not_an_address, loopback, network };

/// `host` is as in a URL, with brackets around an IPv6 address.
Reach reach_of(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) {
    in6_addr address{};
    const std::string bare(host.substr(1, host.size() - 2));
    if (::inet_pton(AF_INET6, bare.c_str(), &address) != 1) return Reach::not_an_address;
    return std::ranges::equal(address.s6_addr, in6addr_loopback.s6_addr) ? Reach::loopback
                                                                         : Reach::network;
  }
  const std::string name = text::lower_ascii(host);
  if (name == "localhost") return Reach::loopback;
  in_addr address{};
  if (::inet_pton(AF_INET, name.c_str(), &address) != 1) return Reach::not_an_address;
  return name.starts_with("127.") ? Reach::loopback : Reach::network;
}

std::string_view without_port(std::string_view authority) {
  return authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
}

bool bears(std::string_view authorization, std::string_view token) {
  if (text::lower_ascii(text::take_word(authorization)) != "bearer") return false;
  const std::string_view given = text::trim(authorization);
  return given.size() == token.size() &&
         ::CRYPTO_memcmp(given.data(), token.data(), token.size()) == 0;
}

}  // namespace

Access::Access(std::string_view address, std::string token) : token_(std::move(token)) {
  const std::string_view host = without_port(address);
  const std::optional<std::uint64_t> port =
      text::parse_unsigned(address.substr(std::min(host.size() + 1, address.size())));
  const Reach reach = reach_of(host);
  if (reach == Reach::not_an_address || !port || *port > UINT16_MAX) {
    throw InputError(
        fmt::format("cannot listen on {}: expected an IP address and a port, as in 127.0.0.1:8080 "
                    "or [::1]:8080",
                    text::quote(address)));
  }
  if (reach == Reach::network && token_.empty()) {
    throw InputError(
        fmt::format("other machines could reach {}, so it needs a bearer token: give --token-file "
                    "FILE, or set UNSAID_TOKEN",
                    address));
  }
  port_ = static_cast<std::uint16_t>(*port);
  host_ = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  if (text::lower_ascii(host_) == "localhost") host_ = "127.0.0.1";
}

std::optional<Response> Access::refusal(const Request& request, std::optional<uid_t> user) const {
  // Load balancers probe by any name and without a token, and learn nothing else.
  if (request.path == "/healthz" && has_method(request, "GET")) return std::nullopt;
  if (!token_.empty()) {
    if (bears(request.authorization, token_)) return std::nullopt;
    return error_response(Status::unauthorized,
                          "give the server's token, as in 'Authorization: Bearer TOKEN'");
  }
  if (!user || (*user != 0 && *user != ::geteuid())) {
    return error_response(Status::forbidden,
                          "this server has no token, so it lets in only its own user and root; "
                          "start it with --token-file FILE to let others in");
  }
  // A web page can point its own name at 127.0.0.1, but its requests then carry that name.
  if (request.host.empty() || is_loopback(request.host)) return std::nullopt;
  return error_response(
      Status::forbidden,
      "this server has no token, so Host must be localhost or a loopback address");
}

bool is_loopback(std::string_view host) {
  return reach_of(without_port(host)) == Reach::loopback;
}

std::string read_token(const std::optional<std::string>& file) {
  constexpr const char* variable = "UNSAID_TOKEN";
  const char* const value = std::getenv(variable);
  if (!file && (value == nullptr || *value == '\0')) return "";
  const std::string given = file ? io::read_all(*io::open_text(*file), 64 * token_limit) : value;
  const std::string_view token = text::trim(text::without_bom(given));
  if (token.empty() || token.size() > token_limit ||
      !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw InputError(file.value_or(variable),
                     "expected a token: 1 to 1,024 printable ASCII characters, with no spaces");
  }
  return std::string(token);
}

}  // namespace unsaid::http
