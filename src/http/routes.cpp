#include "http/routes.h"

#include <algorithm>
#include <iterator>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "http/limits.h"
#include "text/lines.h"
#include "text/printable.h"
#include "text/spelling.h"

namespace unsaid::http {
namespace {

using Job = Route::Job;

/// A request that waits for the commit, and the places of its lines in the agenda.
struct Errand {
  Response* response;
  Job job;
  std::size_t first = 0;
  std::size_t count = 0;
};

// A web page can post any other type to any address without the browser asking the server first.
void require_json(const Request& request) {
  const std::string_view type = request.content_type;
  if (text::lower_ascii(text::trim(type.substr(0, type.find(';')))) != "application/json") {
    throw Refusal(Status::unsupported_media_type, "send 'Content-Type: application/json'");
  }
}

class Round {
 public:
  Round(Moderator& moderator, const Traffic& traffic, Time now)
      : moderator_(moderator), traffic_(traffic), now_(now) {}

  void take(const Request& request, Response& response) {
    const auto* const route = std::ranges::find(routes, request.path, &Route::path);
    if (route == routes.end()) {
      response =
          error_response(Status::not_found, "there is no route " + text::quote(request.path));
    } else if (!has_method(request, route->method)) {
      response = wrong_method(route->method);
    } else if (route->job == Job::metrics) {
      std::vector<Metric> metrics = moderator_.metrics();
      std::ranges::move(traffic_.metrics(), std::back_inserter(metrics));
      response = metrics_response(metrics);
    } else if (route->job == Job::health) {
      agenda_.probe = true;
      errands_.push_back({&response, route->job});
    } else {
      take_body(*route, request, response);
    }
    // One shard that is down must not fail the requests for the others.
    if (lines_read_ >= batch_limit || moderator_.is_troubled()) commit();
  }

  void commit() {
    const bool committed = moderator_.carry_out(agenda_);
    for (const Errand& errand : errands_) {
      *errand.response = committed
                             ? response_to(errand)
                             : error_response(Status::unavailable, "the store is unavailable");
    }
    errands_.clear();
    agenda_ = {};
    lines_read_ = 0;
    moderator_.trim();
  }

 private:
  void take_body(const Route& route, const Request& request, Response& response) {
    std::vector<Check>& list = agenda_.*route.list;
    const std::size_t first = list.size();
    try {
      require_json(request);
      read_body(request.body, route.shape, [&](const Fields& fields) {
        ++lines_read_;
        list.push_back(moderator_.read(fields, now_));
      });
      errands_.push_back({&response, route.job, first, list.size() - first});
    } catch (const Refusal& refusal) {
      list.erase(list.begin() + static_cast<std::ptrdiff_t>(first), list.end());
      response = refusal.response();
    }
  }

  Response response_to(const Errand& errand) const {
    const auto flag = [&](const std::string& name, const std::vector<bool>& flags) {
      return boost::json::serialize(boost::json::object{{name, flags[errand.first]}});
    };
    std::string body;
    body.reserve(96 * errand.count + 16);
    switch (errand.job) {
      case Job::check:
        append_json(body, agenda_.checks[errand.first].answer);
        break;
      case Job::batch:
        body += "{\"results\":[";
        for (std::size_t i = 0; i < errand.count; ++i) {
          append_json(body.append(i == 0 ? "" : ","), agenda_.checks[errand.first + i].answer);
        }
        body += "]}";
        break;
      case Job::peek:
        append_json(body, agenda_.peeks[errand.first].answer);
        break;
      case Job::forget:
        body = flag("forgotten", agenda_.forgotten);
        break;
      case Job::pardon:
        body = flag("pardoned", agenda_.pardoned);
        break;
      default:
        return health_response("");
    }
    body += '\n';
    return {.body = std::move(body)};
  }

  Moderator& moderator_;
  const Traffic& traffic_;
  Time now_;
  Agenda agenda_;
  std::size_t lines_read_ = 0;  // Those of a body that was then refused have named channels too.
  std::vector<Errand> errands_;
};

}  // namespace

void answer_round(Moderator& moderator, std::span<Exchange> round, const Traffic& traffic,
                  Time now) {
  Round answering(moderator, traffic, now);
  for (Exchange& each : round) answering.take(*each.request, each.response);
  answering.commit();
}

}  // namespace unsaid::http
