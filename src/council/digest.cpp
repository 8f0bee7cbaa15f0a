#include "council/digest.h"

#include <stdexcept>

#include <openssl/evp.h>

namespace unsaid::council {

Digest digest_of(std::string_view bytes) {
  // OpenSSL would otherwise look the algorithm up for each line.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  std::array<std::uint8_t, 32> whole{};
  if (EVP_Digest(bytes.data(), bytes.size(), whole.data(), nullptr, sha256, nullptr) != 1) {
    throw std::runtime_error("OpenSSL offers no SHA-256");
  }
  Digest digest{};
  for (std::size_t i = 0; i < sizeof digest; ++i)
    digest[i / 8] |= std::uint64_t{whole[i]} << (8 * (i % 8));
  return digest;
}

}  // namespace unsaid::council
