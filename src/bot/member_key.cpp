#include "bot/member_key.h"

#include <memory>
#include <stdexcept>

#include <openssl/rand.h>
#include <openssl/ssl.h>

namespace unsaid::bot {
namespace {

using council::Key;
using KeyPair = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

void require(bool success) {
  if (!success) throw std::runtime_error("OpenSSL cannot make or use an Ed25519 key");
}

KeyPair pair_of(const Key& secret_key) {
  KeyPair pair(
      EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, secret_key.data(), secret_key.size()),
      EVP_PKEY_free);
  require(pair != nullptr);
  return pair;
}

std::optional<Key> public_half(const EVP_PKEY* pair) {
  Key key{};
  std::size_t size = key.size();
  const bool found = pair != nullptr && EVP_PKEY_get_id(pair) == EVP_PKEY_ED25519 &&
                     EVP_PKEY_get_raw_public_key(pair, key.data(), &size) == 1;
  return found ? std::optional(key) : std::nullopt;
}

}  // namespace

Key new_secret_key() {
  Key key{};
  require(RAND_priv_bytes(key.data(), static_cast<int>(key.size())) == 1);
  return key;
}

Key public_key_of(const Key& secret_key) {
  const std::optional<Key> key = public_half(pair_of(secret_key).get());
  require(key.has_value());
  return key.value_or(Key());
}

void use_member_key(ssl_ctx_st* context, const Key& secret_key) {
  const KeyPair pair = pair_of(secret_key);
  const std::unique_ptr<X509, decltype(&X509_free)> owner(X509_new(), X509_free);
  X509* const certificate = owner.get();
  // Nobody reads the dates, but a certificate must have them.
  require(certificate != nullptr &&
          X509_gmtime_adj(X509_getm_notBefore(certificate), 0) != nullptr &&
          X509_gmtime_adj(X509_getm_notAfter(certificate), 0) != nullptr &&
          X509_set_pubkey(certificate, pair.get()) == 1 &&
          X509_sign(certificate, pair.get(), nullptr) > 0 &&
          SSL_CTX_use_certificate(context, certificate) == 1 &&
          SSL_CTX_use_PrivateKey(context, pair.get()) == 1);
}

std::optional<Key> key_in(const x509_st* certificate) {
  return certificate == nullptr ? std::nullopt : public_half(X509_get0_pubkey(certificate));
}

}  // namespace unsaid::bot
