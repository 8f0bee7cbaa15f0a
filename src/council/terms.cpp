#include "council/terms.h"

#include "council/wire.h"
#include "r9k/rules.h"

namespace unsaid::council {
namespace {

std::string encode(const moderation::Policy& policy) {
  // This stops compiling when the policy gains a field. Members of different releases must go on
  // agreeing, so add the new one to the hash only where it is not at its default.
  const auto& [strike_on, warnings, first_mute, mute_factor, longest_mute, halve_after,
               flood_copies, flood_window, short_length, short_copies, short_window,
               command_prefixes, raid_length, raid_authors, raid_window, min_length,
               allowed_phrases, allowed_prefixes, crowd_size, exempt, remember, common_words,
               exempt_ops, exempt_voiced, exempt_services, exempt_bots, widen_after, gateways,
               raid_lock] = policy;
  return wire::encode(strike_on, warnings, first_mute, mute_factor, longest_mute, halve_after,
                      flood_copies, flood_window, short_length, short_copies, short_window,
                      command_prefixes, raid_length, raid_authors, raid_window, min_length,
                      allowed_phrases, allowed_prefixes, crowd_size, exempt, remember, common_words,
                      exempt_ops, exempt_voiced, exempt_services, exempt_bots, widen_after,
                      gateways, raid_lock);
}

}  // namespace

Seal Seal::of(const Charter& charter, const Terms& terms) {
  // Addresses are left out, as members may reach each other by different routes.
  std::string seats = wire::encode(charter.round);
  for (const Seat& seat : charter.seats) seats += wire::encode(seat.public_key);
  std::string channels;
  std::string policies;
  for (const auto& [channel, policy] : terms.policies) {
    channels += wire::encode(channel);
    policies += encode(policy);
  }
  return {.charter = digest_of(seats),
          .rules = digest_of(wire::encode(r9k::rules_names[terms.rules], r9k::rules_version)),
          .channels = digest_of(channels),
          .policies = digest_of(policies)};
}

std::optional<std::string_view> Seal::difference_from(const Seal& other) const {
  if (charter != other.charter) return "a different roster or round_ms";
  if (rules != other.rules) return "different rules";
  if (channels != other.channels) return "different channels";
  if (policies != other.policies) return "a different policy";
  return std::nullopt;
}

}  // namespace unsaid::council
