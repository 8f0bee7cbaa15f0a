#include "moderation/person.h"

#include "irc/features.h"
#include "irc/user.h"
#include "text/spelling.h"

namespace unsaid::moderation {

std::string person_of(const irc::User& user) {
  return text::lower_ascii(user.account.empty() ? user.user + "@" + user.host
                                                : "$a:" + user.account);
}

bool is_exempt(const Screen& screen, const irc::User& user, bool is_op, Exemption exemption) {
  const Policy& policy = screen.policy();
  if (screen.exempt_list().has_user(user) || (user.service && policy.exempt_services)) return true;
  if (exemption != Exemption::unstated) return exemption == Exemption::granted;
  return (is_op && policy.exempt_ops) || (irc::has(user.modes, 'v') && policy.exempt_voiced) ||
         (user.bot && policy.exempt_bots);
}

}  // namespace unsaid::moderation
