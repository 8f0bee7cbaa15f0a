#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "council/charter.h"

struct ssl_ctx_st;
struct ssl_st;

namespace unsaid::bot {

/// How we check the other end and prove ourselves. There is no way to skip the checks.
class Tls {
 public:
  /// For an IRC server, by TLS 1.2 or later. Trusts the certificates in `ca_file`, or else the
  /// system's. `cert_file` holds a certificate and its key. Both are PEM. Throws text::InputError
  /// if one cannot be used.
  Tls(const std::optional<std::string>& ca_file, const std::optional<std::string>& cert_file);

  /// For either end of a council's links, by TLS 1.3. Trusts only the keys of `seats`.
  Tls(const council::Key& secret_key, std::span<const council::Seat> seats);

  bool is_for_council() const { return pinned_ != nullptr; }

  /// Unless keys are pinned, the session accepts only a certificate for this host name or address.
  /// The caller frees it.
  ssl_st* new_session(const std::string& host) const;

  /// What was wrong with the server's certificate, if that is why a handshake failed.
  static std::optional<std::string> distrust(const ssl_st* session);

  /// The Ed25519 key that the other end has proven, if any.
  static std::optional<council::Key> peer_key(const ssl_st* session);

 private:
  ssl_ctx_st* context() const { return context_.get(); }

  std::shared_ptr<ssl_ctx_st> context_;
  std::shared_ptr<std::vector<council::Key>> pinned_;
};

}  // namespace unsaid::bot
