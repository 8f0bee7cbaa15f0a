#include "http/examiner.h"

#include <iterator>

#include <fmt/core.h>

namespace unsaid::http {

Examiner::Examiner(Rules rules, const Secret& secret)
    : rules_(rules), fingerprinter_(secret), batch_(rules), nobody_(rules) {}

Check Examiner::read(Channel& channel, const Fields& fields, Time now) {
  Rulebook& rulebook = *channel.rulebook;
  if (!fields.nicks.empty()) {
    r9k::Nicknames given(rules_);
    given.names().reserve(fields.nicks.size());
    for (const std::string_view nick : fields.nicks) given.add(nick);
    rulebook.nicknames.share_names(given);
  }
  batch_.start().add(fields.text);
  Line line = batch_.run(rulebook.nicknames, fingerprinter_).front();
  line.time = now;
  rulebook.nicknames.share_names(nobody_);

  Check check{.channel = &channel,
              .author = std::string(fields.author),
              .exempt = rulebook.screen.is_exempt(fields.author),
              .line = line,
              .wording = rulebook.screen.wording(batch_, 0)};
  if (!fields.id.empty()) check.ticket = ticket_of(channel, fields, line);
  return check;
}

// It is made from the fingerprint, not the text. Otherwise an edit that only mended a capital would
// be a repeat of the line that it replaces. Servers that share a store must agree on it.
Fingerprint Examiner::ticket_of(const Channel& channel, const Fields& fields, const Line& line) {
  scratch_.clear();
  fmt::format_to(std::back_inserter(scratch_), "{}:{}{}:{}{}:{}{:016x}{:016x}", channel.key.size(),
                 channel.key, fields.author.size(), fields.author, fields.id.size(), fields.id,
                 line.as_said.high, line.as_said.low);
  return fingerprinter_(scratch_);
}

}  // namespace unsaid::http
