// /healthz and /metrics, for a program whose own loop is busy with other things.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "http/access.h"
#include "http/metrics.h"

namespace unsaid::http {

class Server;

struct Vitals {
  std::string trouble;  ///< Empty if all is well. Anybody who can connect may read it.
  std::vector<Metric> metrics;
};

/// Serves those two routes on a thread of its own, for as long as it lives.
class Monitor {
 public:
  /// Listens, or throws std::system_error. `source` is called on that thread, for each request.
  Monitor(Access access, std::function<Vitals()> source);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor();

  /// Such as "http://127.0.0.1:9100".
  const std::string& url() const;

 private:
  std::unique_ptr<Server> server_;
  std::thread thread_;
};

}  // namespace unsaid::http
