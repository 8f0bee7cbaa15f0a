#include "http/fields.h"

#include <array>
#include <string>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "http/limits.h"
#include "http/message.h"
#include "text/lines.h"
#include "text/printable.h"
#include "text/spelling.h"

namespace unsaid::http {
namespace {

namespace json = boost::json;

constexpr std::array<std::string_view, 5> field_names{"channel", "author", "text", "nicks", "id"};

[[noreturn]] void refuse(const std::string& cause) {
  throw Refusal(Status::bad_request, cause);
}

[[noreturn]] void refuse_size(std::string_view what, std::size_t limit, std::string_view unit) {
  throw Refusal(Status::content_too_large,
                fmt::format("{} is over the limit of {}", what, text::counted(limit, unit)));
}

json::value parse(std::string_view body, json::monotonic_resource& memory) {
  std::array<unsigned char, 1024> stack;
  json::parse_options options;
  options.max_depth = depth_limit;
  json::parser parser({}, options, stack.data(), stack.size());
  parser.reset(&memory);
  json::error_code error;
  const std::string_view json = text::without_bom(body);
  const std::size_t good = parser.write(json.data(), json.size(), error);
  if (error == json::error::too_deep) {
    refuse(fmt::format("the JSON is nested deeper than the limit of {}", depth_limit));
  }
  if (error) {
    refuse(fmt::format("the body is not JSON in UTF-8: {}, after {}", error.message(),
                       text::counted(body.size() - json.size() + good, "byte")));
  }
  return parser.release();
}

/// A whole number counts as its digits: many services know people and channels by number.
std::string_view name_of(json::value& value, std::string_view what) {
  if (value.is_int64() || value.is_uint64()) value = json::serialize(value);
  const json::string* const name = value.if_string();
  if (name == nullptr || name->empty()) {
    refuse(fmt::format("{} must be a string that is not empty, or a whole number", what));
  }
  if (name->size() > name_limit) refuse_size(what, name_limit, "byte");
  return *name;
}

std::string_view text_of(const json::value& value) {
  if (!value.is_string()) refuse("'text' must be a string");
  if (value.get_string().size() > text_limit) refuse_size("'text'", text_limit, "byte");
  return value.get_string();
}

std::vector<std::string_view> nicks_of(json::value& value) {
  if (!value.is_array()) refuse("'nicks' must be an array");
  if (value.get_array().size() > nicks_limit) refuse_size("'nicks'", nicks_limit, "name");
  std::vector<std::string_view> nicks;
  nicks.reserve(value.get_array().size());
  for (json::value& nick : value.get_array()) nicks.push_back(name_of(nick, "each of 'nicks'"));
  return nicks;
}

Fields fields_of(json::value& line, Shape shape) {
  if (!line.is_object()) refuse("expected a JSON object");
  Fields fields;
  bool has_text = false;
  for (json::key_value_pair& field : line.get_object()) {
    const std::string_view key = field.key();
    json::value& value = field.value();
    // A misspelt "id" or "nicks" would otherwise go unnoticed, and change verdicts.
    if (std::ranges::find(field_names, key) == field_names.end()) {
      refuse(fmt::format("there is no field {}; the nearest is '{}'", text::quote(key),
                         text::nearest(key, field_names)));
    }
    if (value.is_null()) continue;
    if (key == "channel") fields.channel = name_of(value, "'channel'");
    if (key == "author") fields.author = name_of(value, "'author'");
    if (key == "id") fields.id = name_of(value, "'id'");
    if (key == "nicks") fields.nicks = nicks_of(value);
    if (key == "text") fields.text = text_of(value);
    has_text = has_text || key == "text";
  }
  if (fields.channel.empty()) refuse("'channel' is missing");
  if (shape.author && fields.author.empty()) refuse("'author' is missing");
  if (shape.text && !has_text) refuse("'text' is missing");
  return fields;
}

json::array& checks_of(json::value& root) {
  json::value* const checks = root.is_object() && root.get_object().size() == 1
                                  ? root.get_object().if_contains("checks")
                                  : nullptr;
  if (checks == nullptr || !checks->is_array()) {
    refuse("expected a JSON object whose one field is the array 'checks'");
  }
  if (checks->get_array().size() > batch_limit) refuse_size("'checks'", batch_limit, "check");
  return checks->get_array();
}

}  // namespace

void read_body(std::string_view body, Shape shape, const std::function<void(const Fields&)>& take) {
  std::array<unsigned char, 2048> first_block;
  json::monotonic_resource memory(first_block.data(), first_block.size());
  json::value root = parse(body, memory);
  if (!shape.batch) {
    take(fields_of(root, shape));
    return;
  }
  json::array& checks = checks_of(root);
  for (std::size_t i = 0; i < checks.size(); ++i) {
    try {
      take(fields_of(checks[i], shape));
    } catch (const Refusal& refusal) {
      throw Refusal(refusal.status(), fmt::format("checks[{}]: {}", i, refusal.what()));
    }
  }
}

}  // namespace unsaid::http
