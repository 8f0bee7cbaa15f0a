#include "http/message.h"

#include <ctime>

#include <boost/json/serialize.hpp>
#include <fmt/chrono.h>

#include "text/printable.h"

namespace unsaid::http {
namespace {

std::string_view status_line(Status status) {
  switch (status) {
    case Status::ok:
      return "200 OK";
    case Status::bad_request:
      return "400 Bad Request";
    case Status::unauthorized:
      return "401 Unauthorized\r\nWWW-Authenticate: Bearer";
    case Status::forbidden:
      return "403 Forbidden";
    case Status::not_found:
      return "404 Not Found";
    case Status::method_not_allowed:
      return "405 Method Not Allowed";
    case Status::request_timeout:
      return "408 Request Timeout";
    case Status::content_too_large:
      return "413 Content Too Large";
    case Status::unsupported_media_type:
      return "415 Unsupported Media Type";
    case Status::header_too_large:
      return "431 Request Header Fields Too Large";
    case Status::unavailable:
      break;
  }
  return "503 Service Unavailable\r\nRetry-After: 1";
}

std::string_view date_of(Time now) {
  thread_local Time written = Time::min();
  thread_local std::string date;
  if (now != written) {
    written = now;
    const std::time_t seconds = now.time_since_epoch().count();
    date = fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(seconds));
  }
  return date;
}

}  // namespace

Response Refusal::response() const {
  return error_response(status_, what());
}

Response error_response(Status status, std::string_view cause) {
  const std::string safe = text::printable(cause);
  return {status, "{\"error\":" + boost::json::serialize(boost::json::string_view(safe)) + "}\n"};
}

Response wrong_method(std::string_view method) {
  Response response = error_response(Status::method_not_allowed, fmt::format("use {}", method));
  response.allow = method == "GET" ? "GET, HEAD" : "POST";
  return response;
}

bool has_method(const Request& request, std::string_view method) {
  return request.method == method || (method == "GET" && request.method == "HEAD");
}

void append_head(std::string& out, const Response& response, std::string_view connection,
                 Time now) {
  out.append("HTTP/1.1 ").append(status_line(response.status));
  out.append("\r\nDate: ").append(date_of(now));
  out.append("\r\nContent-Type: ").append(response.content_type);
  out.append("\r\nContent-Length: ").append(std::to_string(response.body.size()));
  if (!response.allow.empty()) out.append("\r\nAllow: ").append(response.allow);
  if (!connection.empty()) out.append("\r\nConnection: ").append(connection);
  out.append("\r\n\r\n");
}

}  // namespace unsaid::http
