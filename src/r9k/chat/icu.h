#pragma once

#include <new>
#include <stdexcept>
#include <string>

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

}  // namespace unsaid::r9k::chat
