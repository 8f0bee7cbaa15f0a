#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "http/message.h"

namespace unsaid::http {

/// Where a server listens, and whom it lets in.
class Access {
 public:
  /// `address` is IPV4:PORT, [IPV6]:PORT or localhost:PORT. An empty `token` is none. Throws
  /// text::InputError if the address is malformed, or is not loopback and there is no token.
  Access(std::string_view address, std::string token);

  /// An IP address, without brackets.
  const std::string& host() const { return host_; }
  std::uint16_t port() const { return port_; }

  /// Without a token, only the process's own user and root are let in.
  bool has_token() const { return !token_.empty(); }

  /// The response to a request that is not let in. It does not look at the body. `user` owns the
  /// client's end of the connection, if that is known.
  std::optional<Response> refusal(const Request& request, std::optional<uid_t> user) const;

 private:
  std::string host_;
  std::uint16_t port_ = 0;
  std::string token_;
};

/// The bearer token in a file, or else in UNSAID_TOKEN, or else none. Throws text::InputError,
/// which never quotes it, if it is not one that a client could send.
std::string read_token(const std::optional<std::string>& file);

}  // namespace unsaid::http
