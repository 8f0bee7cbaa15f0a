#pragma once

#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

namespace unsaid::r9k::chat {

/// Calls `function` with a status for ICU to set, and turns a failure into an exception.
template <class Function>
auto call_icu(Function function) {
  UErrorCode status = U_ZERO_ERROR;  // NOLINT(misc-const-correctness): `function` sets it.
  auto result = function(status);
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (status > U_ZERO_ERROR) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
  return result;
}

inline const icu::Normalizer2& nfkc() {
  static const icu::Normalizer2* const instance = call_icu(icu::Normalizer2::getNFKCInstance);
  return *instance;
}

inline const icu::Normalizer2& nfc() {
  static const icu::Normalizer2* const instance = call_icu(icu::Normalizer2::getNFCInstance);
  return *instance;
}

inline icu::StringPiece piece_of(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

inline void append_normalised(const icu::Normalizer2& form, std::string_view text,
                              std::string& out) {
  icu::StringByteSink<std::string> sink(&out);
  call_icu([&](UErrorCode& status) {
    form.normalizeUTF8(0, piece_of(text), sink, nullptr, status);
    return 0;
  });
}

}  // namespace unsaid::r9k::chat
