#include "guard/aim.h"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/core.h>

#include "irc/mute_syntax.h"

namespace unsaid::guard {
namespace {

bool is_recent(const Offence& offence, const Scene& scene) {
  return scene.now - offence.time < std::chrono::hours(1);
}

bool has_offended(const irc::User& member, const Scene& scene) {
  return std::ranges::any_of(scene.offences, [&](const Offence& offence) {
    const irc::User& author = offence.author;
    return author.nick == member.nick && author.user == member.user && author.host == member.host &&
           is_recent(offence, scene);
  });
}

bool may_widen(const irc::User& offender, const Scene& scene) {
  if (scene.policy.widen_after == 0) return false;
  if (irc::has(offender.modes, 'v')) return false;  // A mute can give only one voice back.
  std::set<std::string_view> idents{offender.user};
  for (const Offence& offence : scene.offences) {
    if (is_recent(offence, scene) && offence.author.host == offender.host) {
      idents.insert(offence.author.user);
    }
  }
  return idents.size() >= scene.policy.widen_after &&
         std::ranges::none_of(scene.policy.gateways, [&](const std::string& gateway) {
           return irc::matches(gateway, offender.host, irc::CaseMapping::ascii);
         });
}

std::vector<std::string> candidates(const irc::User& offender, const Scene& scene) {
  std::vector<std::string> targets;
  if (auto account = irc::account_target(offender.account, scene.features)) {
    targets.push_back(std::move(*account));
  }
  if (offender.user.empty() || offender.host.empty()) return targets;
  const std::string user = irc::literal_mask(offender.user);
  const std::string host = irc::literal_mask(offender.host);
  if (may_widen(offender, scene)) targets.push_back("*!*@" + host);
  // With an ident that everybody has, this would be the whole host.
  if (offender.user != scene.common_ident) targets.push_back(fmt::format("*!{}@{}", user, host));
  targets.push_back(fmt::format("{}!{}@{}", irc::literal_mask(offender.nick), user, host));
  return targets;
}

bool hits_innocent(const std::string& target, const irc::User& offender, const Scene& scene) {
  return std::ranges::any_of(scene.channel.members, [&](const auto& entry) {
    const irc::User& member = entry.second;
    // Until WHO is answered, a member may have any user and host.
    const bool may_fit = member.host.empty() && target.starts_with("*!");
    if (!may_fit && !irc::covers(target, member, scene.features.case_mapping)) return false;
    if (scene.features.same(member.nick, offender.nick)) return false;
    // Two people can share a user and a host, but not an account.
    const bool same_person = !member.account.empty() && member.account == offender.account;
    return scene.is_protected(member) || (!same_person && !has_offended(member, scene));
  });
}

}  // namespace

std::optional<std::string> aim(const irc::User& offender, const Scene& scene) {
  for (std::string& target : candidates(offender, scene)) {
    if (!hits_innocent(target, offender, scene)) return std::move(target);
  }
  return std::nullopt;
}

}  // namespace unsaid::guard
