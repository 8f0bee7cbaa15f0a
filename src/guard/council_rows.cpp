#include "guard/council_rows.h"

#include <fmt/format.h>

#include "text/printable.h"

namespace unsaid::guard {
namespace {

using council::Id;

constexpr std::size_t most_votes_shown = 5;

std::string describe(const council::Minutes::Dissent& dissent) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view what, std::int64_t votes) {
    if (votes == 0) return;
    parts.push_back(
        fmt::format("{} in {}", what, text::counted(static_cast<std::uint64_t>(votes), "vote")));
  };
  add("outvoted for a mute", dissent.harsh);
  add("outvoted against a mute", dissent.lenient);
  add("absent", dissent.absent);
  add("broke the protocol", dissent.cheated);
  return parts.empty() ? "no dissent" : fmt::format("{}", fmt::join(parts, ", "));
}

Row member_row(const council::Assembly& assembly, Id member, bool with_address) {
  const bool self = member == assembly.charter().self;
  const council::Link& link = assembly.link(member);
  const bool linked = assembly.linked()[member];
  const std::string address = with_address ? assembly.charter().seat(member).address() : "";
  const std::string& nick = assembly.identities().nick(member);
  const bool same_record = self || (linked && link.record == assembly.record().digest());
  const council::Minutes::Dissent& dissent = assembly.minutes().dissent(member);

  std::string state = self ? "this bot" : link.describe();
  if (!nick.empty()) state += "; on IRC as " + nick;
  if (linked && nick.empty()) state += "; yet to prove who it is on IRC";
  if (linked && !same_record) state += "; its record differed at its last heartbeat";
  return {fmt::format("member {}{}{}: {}; {}", member, with_address ? " at " : "", address, state,
                      describe(dissent)),
          {{"type", "member"},
           {"member", std::int64_t{member}},
           {"address", address},
           {"self", self},
           {"linked", linked},
           {"reason", link.reason},
           {"nick", nick},
           {"same_record", same_record},
           {"outvoted_for", dissent.harsh},
           {"outvoted_against", dissent.lenient},
           {"absent", dissent.absent},
           {"broke_protocol", dissent.cheated}}};
}

/// Such as "1 3 4".
std::string voters(const council::Charter& charter, const council::MemberSet& members) {
  std::vector<Id> listed;
  for (const Id member : charter.members()) {
    if (members[member]) listed.push_back(member);
  }
  return fmt::format("{}", fmt::join(listed, " "));
}

}  // namespace

Rows council_rows(const council::Assembly& assembly, bool with_addresses) {
  const council::Charter& charter = assembly.charter();
  const auto linked = static_cast<std::int64_t>(assembly.linked().count());
  const std::int64_t votes = assembly.minutes().count();
  Rows rows{{fmt::format("council of {}, in which a mute takes {} votes: {} linked{}; {} held",
                         charter.size(), charter.quorum(),
                         text::counted(static_cast<std::uint64_t>(linked), "other"),
                         assembly.is_sound() ? "" : ", too few for agreement to be sure",
                         text::counted(static_cast<std::uint64_t>(votes), "vote")),
             {{"type", "council"},
              {"members", std::int64_t{charter.size()}},
              {"tolerated", std::int64_t{charter.tolerated()}},
              {"others_linked", linked},
              {"votes", votes}}}};
  for (const Id member : charter.members()) {
    rows.push_back(member_row(assembly, member, with_addresses));
  }
  return rows;
}

Rows vote_rows(const council::Assembly& assembly, const council::Subject& subject) {
  Rows rows;
  for (const auto& vote : assembly.minutes().votes_on(subject, most_votes_shown)) {
    const std::string time = format_time(std::chrono::floor<Seconds>(vote.time));
    const std::string mute = voters(assembly.charter(), vote.hats);
    const std::string keep = voters(assembly.charter(), ~vote.hats);
    rows.push_back(
        {fmt::format("vote on a line at {}: {}; mute: {}; keep or silent: {}", time,
                     vote.carried ? "carried" : "failed", mute, keep.empty() ? "none" : keep),
         {{"type", "vote"},
          {"time", time},
          {"carried", vote.carried},
          {"mute", mute},
          {"keep", keep}}});
  }
  if (assembly.petitions().support(subject) > 0) rows.push_back(petition_row(assembly, subject));
  return rows;
}

Row petition_row(const council::Assembly& assembly, const council::Subject& subject) {
  const auto support = static_cast<std::int64_t>(assembly.petitions().support(subject));
  const std::int64_t needed = assembly.charter().quorum();
  return {fmt::format("the strikes go when the operators of {} members ask for a pardon within an "
                      "hour; {} so far",
                      needed, support),
          {{"type", "petition"}, {"support", support}, {"needed", needed}}};
}

}  // namespace unsaid::guard
