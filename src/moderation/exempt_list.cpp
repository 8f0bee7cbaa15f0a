#include "moderation/exempt_list.h"

#include <algorithm>

#include <fmt/core.h>

#include "irc/mute_syntax.h"
#include "text/lines.h"
#include "text/printable.h"
#include "text/spelling.h"

namespace unsaid::moderation {
namespace {

bool has_any_of(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

/// The account that an entry names, as "NAME" or "$a:NAME". Nothing if the entry is a mask.
std::optional<std::string_view> account_in(std::string_view entry) {
  if (text::take_prefix(entry, "$a:") || !has_any_of(entry, "!@")) return entry;
  return std::nullopt;
}

std::string full_mask(std::string_view entry) {
  return fmt::format("{}{}", has_any_of(entry, "!") ? "" : "*!", entry);
}

bool is_valid_mask(std::string_view entry) {
  const std::string mask = full_mask(entry);
  const auto [nick, user, host] = irc::split_source(mask);
  return !nick.empty() && !user.empty() && !host.empty() && !has_any_of(user, "!") &&
         !has_any_of(host, "!@") && !has_any_of(nick, "$:") && !has_any_of(mask, " \t,");
}

}  // namespace

ExemptList::ExemptList(std::span<const std::string> entries) {
  for (const std::string& written : entries) {
    const std::string entry = text::lower_ascii(written);
    names_.add(entry);
    if (const auto account = account_in(entry)) {
      accounts_.add(*account);
    } else if (has_any_of(entry, "!*?")) {
      masks_.push_back(full_mask(entry));
    } else {
      addresses_.add(entry);
    }
  }
}

bool ExemptList::has_name(std::string_view name) const {
  return !names_.empty() && names_.contains(text::lower_ascii(name));
}

bool ExemptList::has_user(const irc::User& user) const {
  if (names_.empty()) return false;
  if (!user.account.empty() && accounts_.contains(text::lower_ascii(user.account))) return true;
  return addresses_.contains(text::lower_ascii(user.user + "@" + user.host)) ||
         std::ranges::any_of(masks_, [&](const std::string& mask) {
           return irc::covers(mask, user, irc::CaseMapping::ascii);
         });
}

std::optional<std::string> why_exempts_nobody(std::string_view entry, bool server_has_accounts) {
  const auto because = [&](std::string_view cause) {
    return fmt::format("the exempt entry {} can match nobody on IRC: {}", text::quote(entry),
                       cause);
  };
  const std::string lower = text::lower_ascii(entry);
  const std::optional<std::string_view> account = account_in(lower);
  if (!account) {
    if (is_valid_mask(lower)) return std::nullopt;
    return because("a mask is nick!user@host or user@host, with * for any part");
  }
  // Account names follow the rules for nicknames. A slash is the mark of a cloaked host.
  if (!irc::is_nickname(*account) || has_any_of(*account, "/")) {
    return because("it is neither an account's name nor a mask such as *!user@host");
  }
  if (server_has_accounts) return std::nullopt;
  return because(
      "a name means an account, and this server shows none; write a mask such as *!user@host");
}

}  // namespace unsaid::moderation
