#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "http/message.h"
#include "http/metrics.h"

namespace unsaid::http {

/// What a server counts of its own work.
struct Traffic {
  std::size_t connections = 0;
  std::map<Status, std::uint64_t> responses;
  Histogram durations;

  std::vector<Metric> metrics() const;
};

}  // namespace unsaid::http
