// JSON Lines: one object a line, such as
//
//   {"author": "nick", "text": "text", "channel": "#chan", "time": "2006-12-20T12:34:56Z"}

#include <array>
#include <charconv>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "logs/formats.h"
#include "logs/stamps.h"

namespace unsaid::logs {
namespace {

namespace json = boost::json;

constexpr std::size_t depth_limit = 64;

/// The field of that name, or else the one that "outer.inner" leads to. Null counts as absent.
const json::value* find_field(const json::value& root, std::string_view name) {
  for (const json::value* parent = &root; parent != nullptr && parent->is_object();) {
    const json::object& object = parent->get_object();
    if (const json::value* field = object.if_contains(name)) {
      return field->is_null() ? nullptr : field;
    }
    const std::size_t dot = name.find('.');
    if (dot == std::string_view::npos) break;
    parent = object.if_contains(name.substr(0, dot));
    name.remove_prefix(dot + 1);
  }
  return nullptr;
}

/// A string, or a number as text: many services know people and channels by number.
std::optional<std::string_view> text_of(const json::value* field, Storage& storage) {
  if (field == nullptr) return std::nullopt;
  if (const json::string* string = field->if_string()) {
    return storage.emplace_back(string->data(), string->size());
  }
  if (field->is_number()) return storage.emplace_back(json::serialize(*field));
  return std::nullopt;
}

std::optional<Stamp> stamp_of(const json::value& field) {
  if (field.is_number()) return from_unix_time(field.to_number<double>());
  if (!field.is_string()) return std::nullopt;
  const std::string_view time = text::trim(field.get_string());
  double count = 0;
  const auto [stop, error] = std::from_chars(time.begin(), time.end(), count);
  return error == std::errc{} && stop == time.end() ? from_unix_time(count) : parse_iso_time(time);
}

}  // namespace

JsonLine parse_jsonl(std::string_view line, const JsonFields& fields, Storage& storage) {
  if (!text::trim(line).starts_with('{')) return {};
  std::array<unsigned char, 2048> first_block;
  json::monotonic_resource memory(first_block.data(), first_block.size());
  json::parse_options options;
  options.max_depth = depth_limit;
  options.allow_invalid_utf8 = true;  // The rules read such text as Windows-1252.
  json::error_code error;
  const json::value root = json::parse(line, error, &memory, options);
  if (error) return {};

  const std::optional<std::string_view> said = text_of(find_field(root, fields.text), storage);
  if (!said) return {.is_object = true};
  const json::value* const time = find_field(root, fields.time);
  const std::optional<Stamp> stamp = time != nullptr ? stamp_of(*time) : Stamp{};
  return {.entry = {.kind = Entry::Kind::message,
                    .nick = text_of(find_field(root, fields.author), storage).value_or(""),
                    .text = *said,
                    .channel = text_of(find_field(root, fields.channel), storage).value_or(""),
                    .stamp = stamp.value_or(Stamp{})},
          .is_object = true,
          .has_bad_time = !stamp};
}

}  // namespace unsaid::logs
