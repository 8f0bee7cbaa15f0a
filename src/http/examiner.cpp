#include "http/examiner.h"

#include <algorithm>

#include <fmt/core.h>

#include "http/mentions.h"
#include "r9k/chat/fold.h"

namespace unsaid::http {

Examiner::Examiner(Rules rules, const Secret& secret)
    : rules_(rules), fingerprinter_(secret), batch_(rules), nobody_(rules) {}

Check Examiner::read(Channel& channel, const Fields& fields, Time now) {
  Rulebook& rulebook = *channel.rulebook;
  std::vector<std::string> other_names = share_nicknames(rulebook, fields);
  Check check{.channel = &channel,
              .author = std::string(fields.author),
              .exempt = rulebook.screen.is_exempt(fields.author),
              .has_text = !fields.text.empty(),
              .line = fingerprint(rulebook, fields.text),
              .wording = rulebook.screen.wording(batch_, 0)};
  if (!other_names.empty()) {
    r9k::chat::clean(fields.text, scratch_);
    const Unmentioned rest = remove_mentions(scratch_, std::move(other_names));
    if (rest.people > 0) {
      check.line.without_nicknames = fingerprint(rulebook, rest.text).without_nicknames;
      check.wording = rulebook.screen.wording(batch_, 0);
      const std::size_t crowd = channel.policy().crowd_size;
      check.wording.names_crowd = batch_.names_at_least(0, crowd - std::min(crowd, rest.people));
    }
  }
  rulebook.nicknames.share_names(nobody_);
  check.line.time = now;
  if (!fields.id.empty()) identify(fields, check);
  return check;
}

std::vector<std::string> Examiner::share_nicknames(Rulebook& rulebook, const Fields& fields) {
  std::vector<std::string> others;
  if (fields.nicks.empty()) return others;
  r9k::Nicknames given(rules_);
  given.names().reserve(fields.nicks.size());
  for (const std::string_view nick : fields.nicks) {
    const std::string_view name = given.canonical(nick, scratch_);
    if (rules_ == Rules::strict || is_one_word(name)) {
      given.names().add(name);
    } else {
      others.emplace_back(name);
    }
  }
  rulebook.nicknames.share_names(given);
  return others;
}

Line Examiner::fingerprint(const Rulebook& rulebook, std::string_view text) {
  batch_.start().add(text);
  return batch_.run(rulebook.nicknames, fingerprinter_).front();
}

// Stores hold both hashes, so all servers and releases must agree on them. The ticket is made from
// the line's fingerprint, so that an edit that only mends a capital gets the first answer.
void Examiner::identify(const Fields& fields, Check& check) {
  const std::string& channel = check.channel->key;
  // Clang cannot link fmt::format_to to an fmt 9 that GCC built.
  const std::string message =
      fmt::format("{}:{}{}:{}{}:{}", channel.size(), channel, fields.author.size(), fields.author,
                  fields.id.size(), fields.id);
  check.message = std::max<std::uint64_t>(fingerprinter_(message).low, 1);
  const Fingerprint said = check.line.as_said;
  check.ticket = fingerprinter_(fmt::format("{}{:016x}{:016x}{}", message, said.high, said.low,
                                            check.has_text ? "" : " no text"));
}

}  // namespace unsaid::http
