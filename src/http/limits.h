// What a client may ask for. docs/http.md and docs/openapi.yaml give the same figures.
#pragma once

#include <chrono>
#include <cstddef>

namespace unsaid::http {

inline constexpr std::size_t head_limit = std::size_t{16} << 10;
inline constexpr std::size_t body_limit = std::size_t{1} << 20;
inline constexpr std::size_t depth_limit = 8;
inline constexpr std::size_t batch_limit = 1000;
inline constexpr std::size_t text_limit = std::size_t{64} << 10;
inline constexpr std::size_t name_limit = 256;  ///< A channel, an author, a nickname or an id.
inline constexpr std::size_t nicks_limit = 10'000;

/// How long a connection may lie unused between requests.
inline constexpr std::chrono::seconds idle_limit{75};

/// The limits that an operator can change.
struct Limits {
  std::size_t connections = 1024;

  /// How long a request may take to arrive, and its response to be taken.
  std::chrono::seconds timeout{10};
};

}  // namespace unsaid::http
