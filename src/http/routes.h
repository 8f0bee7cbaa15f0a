// The routes of `unsaid serve`, with no socket and no clock. docs/openapi.yaml describes them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "http/moderator.h"
#include "http/traffic.h"

namespace unsaid::http {

struct Route {
  enum class Job : std::uint8_t { check, batch, peek, forget, pardon, health, metrics };

  std::string_view method;
  std::string_view path;
  Job job;
  Shape shape;
  std::vector<Check> Agenda::* list = nullptr;  ///< Where the lines of its body go, if it has one.
};

inline constexpr std::array<Route, 7> routes{{
    {"POST", "/v1/check", Route::Job::check, {.author = true, .text = true}, &Agenda::checks},
    {"POST", "/v1/batch", Route::Job::batch, {true, true, true}, &Agenda::checks},
    {"POST", "/v1/peek", Route::Job::peek, {.text = true}, &Agenda::peeks},
    {"POST", "/v1/forget", Route::Job::forget, {.text = true}, &Agenda::forgettings},
    {"POST", "/v1/pardon", Route::Job::pardon, {.author = true}, &Agenda::pardons},
    {"GET", "/healthz", Route::Job::health},
    {"GET", "/metrics", Route::Job::metrics},
}};

/// Answers a round of requests, which count as simultaneous, in as few commits as it can.
void answer_round(Moderator& moderator, std::span<Exchange> round, const Traffic& traffic,
                  Time now);

}  // namespace unsaid::http
