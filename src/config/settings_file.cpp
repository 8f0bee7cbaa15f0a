// The one list of what the settings file can say.

#include <algorithm>
#include <iterator>

#include "config/settings.h"
#include "config/value.h"
#include "io/pipeline.h"
#include "r9k/rules.h"
#include "store/address.h"
#include "text/input_error.h"

namespace unsaid::config {
namespace {

using moderation::Policy;

/// Makes keys that record a change to one field of the policy.
class PolicyKeys {
 public:
  explicit PolicyKeys(PolicySettings& settings) : settings_(&settings) {}

  template <class Field, class Read>
  Key key(std::string_view name, Field Policy::* field, Read read) const {
    return {name, [settings = settings_, field, read](const Value& value) {
              settings->changes.emplace_back([field, setting = std::invoke(read, value)](
                                                 Policy& policy) { policy.*field = setting; });
            }};
  }

  Key number(std::string_view name, std::uint32_t Policy::* field, std::uint32_t least,
             std::uint32_t most) const {
    return key(name, field, [=](const Value& value) { return value.number(least, most); });
  }
  Key duration(std::string_view name, Seconds Policy::* field) const {
    return key(name, field, &Value::duration);
  }
  Key list(std::string_view name, std::vector<std::string> Policy::* field) const {
    return key(name, field, &Value::texts);
  }

 private:
  PolicySettings* settings_;
};

std::vector<Key> policy_keys(PolicySettings& settings) {
  constexpr std::uint32_t most_count = 1000;
  constexpr std::uint32_t most_length = 1'000'000;
  const PolicyKeys make(settings);
  return {
      {"preset",
       [&](const Value& value) { settings.preset = value.choice(moderation::preset_names); }},
      make.key("strike_on", &Policy::strike_on,
               [](const Value& value) { return value.choice(moderation::offence_names); }),
      make.number("warnings", &Policy::warnings, 0, most_count),
      make.duration("first_mute", &Policy::first_mute),
      make.number("mute_factor", &Policy::mute_factor, 1, most_count),
      make.duration("longest_mute", &Policy::longest_mute),
      make.duration("halve_after", &Policy::halve_after),
      make.number("flood_copies", &Policy::flood_copies, 2, most_count),
      make.duration("flood_window", &Policy::flood_window),
      make.number("short_length", &Policy::short_length, 0, most_length),
      make.number("short_copies", &Policy::short_copies, 2, most_count),
      make.duration("short_window", &Policy::short_window),
      make.list("command_prefixes", &Policy::command_prefixes),
      make.number("raid_length", &Policy::raid_length, 0, most_length),
      make.number("raid_authors", &Policy::raid_authors, 2, most_count),
      make.duration("raid_window", &Policy::raid_window),
      make.number("min_length", &Policy::min_length, 0, most_length),
      make.list("allowed_phrases", &Policy::allowed_phrases),
      make.list("allowed_prefixes", &Policy::allowed_prefixes),
      make.number("crowd_size", &Policy::crowd_size, 1, most_count),
      make.list("exempt", &Policy::exempt),
      make.key("remember", &Policy::remember, &Value::duration_or_forever),
      make.list("common_words", &Policy::common_words),
      make.key("exempt_ops", &Policy::exempt_ops, &Value::flag),
      make.key("exempt_voiced", &Policy::exempt_voiced, &Value::flag),
      make.key("exempt_services", &Policy::exempt_services, &Value::flag),
      make.key("exempt_bots", &Policy::exempt_bots, &Value::flag),
      make.key("widen_after", &Policy::widen_after,
               [](const Value& value) {
                 const std::uint32_t idents = value.number(0, most_count);
                 if (idents == 1) value.refuse("'widen_after' takes 2 or more, or 0 for never");
                 return idents;
               }),
      make.list("gateways", &Policy::gateways),
      make.key("raid_lock", &Policy::raid_lock, &Value::duration),
  };
}

void read_channel(const Value& table, Settings& settings) {
  const auto [channel, is_new] = settings.channels.try_emplace(channel_key(table.key()));
  if (!is_new) table.refuse("this channel already has a table; case does not tell channels apart");
  table.read_table(policy_keys(channel->second));
}

void read_json_fields(const Value& table, logs::JsonFields& fields) {
  const std::vector<Key> keys{
      {"author", [&](const Value& value) { fields.author = value.text(); }},
      {"text", [&](const Value& value) { fields.text = value.text(); }},
      {"channel", [&](const Value& value) { fields.channel = value.text(); }},
      {"time", [&](const Value& value) { fields.time = value.text(); }},
      {"id", [&](const Value& value) { fields.id = value.text(); }},
  };
  table.read_table(keys);
}

std::string channel_name(const Value& value) {
  if (value.is_table()) value.refuse(R"(a channel's own settings go under [channels."#name"])");
  return value.text();
}

std::string store_address(const Value& value) {
  const std::string text = value.text();
  store::StoreKind kind{};
  try {
    kind = store::kind_of_store(text);
  } catch (const text::InputError& error) {
    value.refuse(error.what());
  }
  return kind == store::StoreKind::file ? value.path() : text;
}

std::vector<Key> top_keys(Settings& settings) {
  std::vector<Key> keys{
      {"rules", [&](const Value& value) { settings.rules = value.choice(r9k::rules_names); }},
      {"store", [&](const Value& value) { settings.store = store_address(value); }},
      {"channel", [&](const Value& value) { settings.channel = channel_name(value); }},
      {"format", [&](const Value& value) { settings.format = value.choice(logs::format_names); }},
      {"nicks", [&](const Value& value) { settings.nicks = value.path(); }},
      {"threads",
       [&](const Value& value) { settings.threads = value.number(1, io::most_threads); }},
      {"jsonl", [&](const Value& value) { read_json_fields(value, settings.jsonl); }},
      {"bot", [&](const Value& value) { read_bot_settings(value, settings.bot); }},
      {"channels",
       [&](const Value& value) {
         value.each([&](const Value& channel) { read_channel(channel, settings); });
       }},
  };
  std::ranges::move(policy_keys(settings.everywhere), std::back_inserter(keys));
  return keys;
}

}  // namespace

Settings read_settings(const std::string& path) {
  Settings settings;
  Value::read_file(path, settings_limit,
                   [&](const Value& top) { top.read_table(top_keys(settings)); });
  return settings;
}

}  // namespace unsaid::config
