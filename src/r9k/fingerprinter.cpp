#include "r9k/fingerprinter.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace unsaid::r9k {

Fingerprinter::Fingerprinter(const Secret& secret) {
  XXH3_generateSecret(key_.data(), key_.size(), secret.data(), secret.size());
}

[[gnu::flatten]] Fingerprint Fingerprinter::operator()(std::string_view text) const {
  const XXH128_hash_t hash =
      XXH3_128bits_withSecret(text.data(), text.size(), key_.data(), key_.size());
  return {hash.high64, hash.low64};
}

[[gnu::flatten]] void Fingerprinter::operator()(const Messages& messages,
                                                std::span<Line> lines) const {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Fingerprint fingerprint = (*this)(messages[i]);
    lines[i] = {fingerprint, fingerprint, {}};
  }
}

}  // namespace unsaid::r9k
