#include "bot/json.h"

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "text/printable.h"
#include "text/utf8.h"
#include "text/windows_1252.h"

namespace unsaid::bot {
namespace {

namespace json = boost::json;

json::object object_of(const guard::Row& row) {
  json::object object;
  for (const auto& [name, value] : row.fields) {
    if (const auto* const string = std::get_if<std::string>(&value)) {
      object[name] = text::to_utf8(*string);
    } else if (const auto* const number = std::get_if<std::int64_t>(&value)) {
      object[name] = *number;
    } else {
      object[name] = std::get<bool>(value);
    }
  }
  return object;
}

/// JSON itself lets some characters through that steer a terminal.
std::string serialise(const json::object& object) {
  std::string raw = json::serialize(object);
  if (text::printable(raw) == raw) return raw;
  std::string safe;
  for (std::string_view rest = raw; !rest.empty();) {
    const char32_t character = text::take_character(rest).value_or(U'?');
    std::string bytes;
    text::append_character(bytes, character);
    safe += text::printable(bytes) == bytes ? bytes
                                            : fmt::format("\\u{:04x}", std::uint32_t{character});
  }
  return safe;
}

}  // namespace

std::string to_json(const guard::Row& row) {
  return serialise(object_of(row));
}

std::string to_json(const guard::Reply& reply) {
  if (reply.status != guard::Reply::Status::ok) {
    return serialise({{"ok", false}, {"error", text::to_utf8(reply.error)}});
  }
  json::array results;
  for (const guard::Row& row : reply.rows) {
    if (!row.fields.empty()) results.emplace_back(object_of(row));
  }
  return serialise({{"ok", true}, {"results", std::move(results)}});
}

}  // namespace unsaid::bot
