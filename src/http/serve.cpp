#include "http/serve.h"

#include <sys/resource.h>

#include <algorithm>

#include <fmt/core.h>

#include "http/routes.h"
#include "http/server.h"
#include "io/output.h"

namespace unsaid::http {
namespace {

Time wall_time() {
  return std::chrono::floor<Seconds>(std::chrono::system_clock::now());
}

/// Makes sure that connections leave descriptors for the store, and returns how many there may be.
std::size_t make_room_for(std::size_t connections) {
  constexpr rlim_t spare = 160;  // Also for the connections that are being turned away.
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return connections;
  const rlimit raised{std::clamp<rlim_t>(connections + spare, limit.rlim_cur, limit.rlim_max),
                      limit.rlim_max};
  if (::setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  if (limit.rlim_cur >= connections + spare) return connections;

  const std::size_t room = std::max(limit.rlim_cur, spare + 1) - spare;
  io::tell_user(fmt::format("warning: the limit on open files leaves room for {} of {} connections",
                            room, connections));
  return room;
}

}  // namespace

void serve(const config::Settings& settings, const std::string& store_address, Access access,
           Limits limits) {
  limits.connections = make_room_for(limits.connections);
  const std::unique_ptr<store::Store> store = store::open_store(store_address, settings.rules);
  store->allow_background_work();
  Moderator moderator(settings, *store, io::tell_user);
  Server server(std::move(access), limits, [&](std::span<Exchange> round, const Traffic& traffic) {
    answer_round(moderator, round, traffic, wall_time());
  });
  server.repeat(
      [&] { return std::chrono::milliseconds(moderator.sweep_store(wall_time()) ? 50 : 1000); });
  server.finish_on_signals();
  io::tell_user("listening on " + server.url());
  server.run();
  io::tell_user("stopped");
}

}  // namespace unsaid::http
