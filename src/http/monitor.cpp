#include "http/monitor.h"

#include "http/server.h"

namespace unsaid::http {
namespace {

/// Few, so that the program keeps its descriptors for its real work.
constexpr Limits monitor_limits{.connections = 32};

Response respond(const Request& request, const std::function<Vitals()>& source) {
  const bool health = request.path == "/healthz";
  if (!health && request.path != "/metrics") {
    return error_response(Status::not_found, "there are only /healthz and /metrics here");
  }
  if (!has_method(request, "GET")) return wrong_method("GET");
  const Vitals vitals = source();
  return health ? health_response(vitals.trouble) : metrics_response(vitals.metrics);
}

}  // namespace

Monitor::Monitor(Access access, std::function<Vitals()> source)
    : server_(std::make_unique<Server>(
          std::move(access), monitor_limits,
          [source = std::move(source)](std::span<Exchange> round, const Traffic& /*traffic*/) {
            for (Exchange& each : round) each.response = respond(*each.request, source);
          })),
      thread_([this] { server_->run(); }) {}

Monitor::~Monitor() {
  server_->stop();
  thread_.join();
}

const std::string& Monitor::url() const {
  return server_->url();
}

}  // namespace unsaid::http
