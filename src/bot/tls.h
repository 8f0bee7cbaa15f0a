#pragma once

#include <memory>
#include <optional>
#include <string>

struct ssl_ctx_st;
struct ssl_st;

namespace unsaid::bot {

/// How a client checks servers and proves itself: TLS 1.2 or later, and no way to skip the checks.
class Tls {
 public:
  /// Trusts the certificates in `ca_file`, or else the system's. `cert_file` holds a certificate
  /// and its key. Both are PEM. Throws text::InputError if one cannot be used.
  Tls(const std::optional<std::string>& ca_file, const std::optional<std::string>& cert_file);

  /// A session that accepts only a certificate for this host name or address. The caller frees it.
  ssl_st* new_session(const std::string& host) const;

  /// What was wrong with the server's certificate, if that is why a handshake failed.
  static std::optional<std::string> distrust(const ssl_st* session);

 private:
  ssl_ctx_st* context() const { return context_.get(); }

  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace unsaid::bot
