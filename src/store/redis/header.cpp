#include "store/redis/header.h"

#include <algorithm>

#include <fmt/core.h>

#include "r9k/fingerprinter.h"
#include "r9k/rules.h"
#include "text/input_error.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::store::redis {
namespace {

constexpr std::string_view header_script = R"(
if #ARGV > 0 and redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('HSET', KEYS[1], unpack(ARGV))
end
local kind = redis.call('TYPE', KEYS[1]).ok
if kind ~= 'hash' then return kind end
return redis.call('HMGET', KEYS[1], 'format', 'rules', 'rules_version', 'secret', 'upgrading'))";

std::vector<std::string> fields_of(const Header& header) {
  return {"format",        std::to_string(format_version),
          "rules",         std::string(r9k::rules_names[header.rules]),
          "rules_version", std::to_string(r9k::rules_version),
          "secret",        std::string(header.secret.begin(), header.secret.end())};
}

std::uint64_t read_version(const Client& client, std::string_view part, const Reply& stored,
                           std::uint64_t newest) {
  const std::optional<std::uint64_t> version = text::parse_unsigned(stored.text);
  if (!version) report_damage(client, fmt::format("it has no {} version", part));
  if (*version <= newest) return *version;
  throw text::InputError(client.address().name(),
                         fmt::format("was made by a newer unsaid ({} version {}; this one knows "
                                     "{}). Upgrade unsaid to use it",
                                     part, *version, newest));
}

}  // namespace

std::string Header::stamp() const {
  return fmt::format("{} {} {}", secret_tag(), format_version, r9k::rules_version);
}

std::string Header::secret_tag() const {
  return fmt::format("{:016x}", r9k::Fingerprinter(secret)("stamp").high);
}

Header agree_on_header(Client& client, const std::optional<Header>& offer) {
  const std::string name = client.address().name();
  const std::string key = client.key("store");
  const Reply reply =
      client.evaluate(header_script, key, offer ? fields_of(*offer) : std::vector<std::string>());
  if (reply.text == "none") throw text::InputError(name, "holds no unsaid store");
  if (reply.parts.size() != 5 || reply.parts[0].text.empty()) {
    throw text::InputError(name, fmt::format("the key {} is not unsaid's, and was left as it is. "
                                             "Add ?prefix=NAME to the URL",
                                             key));
  }
  Header header{.format = read_version(client, "format", reply.parts[0], format_version),
                .rules_version = read_version(client, "rules", reply.parts[2], r9k::rules_version),
                .upgrading = !reply.parts[4].text.empty()};

  const std::optional<Rules> rules = r9k::rules_names.find(reply.parts[1].text);
  if (!rules) report_damage(client, "its rules are " + text::quote(reply.parts[1].text));
  if (offer && offer->rules != *rules) {
    throw text::InputError(
        name,
        fmt::format("was made under the {0} rules, so its lines mean nothing under the {1} rules. "
                    "Give --rules {0}, or another store",
                    r9k::rules_names[*rules], r9k::rules_names[offer->rules]));
  }
  header.rules = *rules;
  const std::string& secret = reply.parts[3].text;
  if (secret.size() != header.secret.size()) report_damage(client, "its secret is missing");
  std::ranges::copy(secret, header.secret.begin());
  return header;
}

void report_damage(const Client& client, std::string_view what) {
  client.fail(fmt::format("the store is damaged: {}", what));
}

void report_foreign(const Client& client, std::string_view key) {
  report_damage(client, fmt::format("the key {} was filled under another secret; delete it",
                                    text::printable(key)));
}

}  // namespace unsaid::store::redis
