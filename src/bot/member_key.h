// A council member's Ed25519 key.
#pragma once

#include <optional>

#include "council/charter.h"

struct ssl_ctx_st;
struct x509_st;

namespace unsaid::bot {

council::Key new_secret_key();
council::Key public_key_of(const council::Key& secret_key);

/// Has a TLS context prove itself by the key, in a certificate that says nothing else.
void use_member_key(ssl_ctx_st* context, const council::Key& secret_key);

/// Nothing if there is no certificate, or it has another kind of key.
std::optional<council::Key> key_in(const x509_st* certificate);

}  // namespace unsaid::bot
