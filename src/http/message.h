// Requests and responses, apart from how they travel.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "text/time.h"

namespace unsaid::http {

enum class Status : std::uint16_t {
  ok = 200,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  request_timeout = 408,
  content_too_large = 413,
  unsupported_media_type = 415,
  header_too_large = 431,
  unavailable = 503,
};

/// A request, with the only fields that matter here. One that is absent is empty.
struct Request {
  std::string method;
  std::string path;  ///< Without any query.
  std::string host;
  std::string authorization;
  std::string content_type;
  std::string body;
};

/// Its views are of constants.
struct Response {
  Status status = Status::ok;
  std::string body;
  std::string_view content_type = "application/json";
  std::string_view allow;  ///< The methods to use instead.
};

struct Exchange {
  const Request* request = nullptr;
  Response response;
};

/// The request is at fault. The message is for the client.
class Refusal : public std::runtime_error {
 public:
  Refusal(Status status, const std::string& cause) : std::runtime_error(cause), status_(status) {}

  Status status() const { return status_; }
  Response response() const;

 private:
  Status status_;
};

/// Its body is {"error": cause}.
Response error_response(Status status, std::string_view cause);

/// The response to a request for a path that takes only `method`, "GET" or "POST".
Response wrong_method(std::string_view method);

/// Whether the request suits such a path. HEAD goes with GET.
bool has_method(const Request& request, std::string_view method);

/// Appends the status line and the fields. `connection` is that field's value, or empty for none.
void append_head(std::string& out, const Response& response, std::string_view connection, Time now);

}  // namespace unsaid::http
