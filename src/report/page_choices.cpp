#include <algorithm>

#include <fmt/core.h>

#include "report/markup.h"
#include "report/page_sections.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::report {
namespace {

using moderation::Preset;
using text::counted;
using text::with_commas;

std::string listed(const std::vector<std::string>& items) {
  std::string out;
  for (const std::string& item : items) out += (out.empty() ? "" : " · ") + name_of(item);
  return "<br><small>" + out + "</small>";
}

std::string describe(const Proposal& proposal) {
  if (proposal.preset) {
    return fmt::format("The {} preset", moderation::preset_names[*proposal.preset]);
  }
  if (proposal.min_length > 0) return fmt::format("A minimum length of {}", proposal.min_length);
  if (!proposal.exempt.empty()) {
    return "Exempting " + counted(proposal.exempt.size(), "likely bot") + listed(proposal.exempt);
  }
  return "Allowing " + counted(proposal.allowed_phrases.size(), "phrase") +
         listed(proposal.allowed_phrases);
}

std::string_view title_of(const Suggestion& suggestion) {
  return suggestion.preset == Preset::gentle ? "To stop only quick floods" : "To run R9K mode";
}

std::string what_if(const Findings& findings) {
  std::vector<std::pair<std::string, Toll>> cases{{"<b>No change</b>", findings.toll}};
  if (const auto& other = findings.other_preset) {
    cases.emplace_back(describe(other->proposal), other->toll);
  }
  for (const Trial& trial : findings.trials)
    cases.emplace_back(describe(trial.proposal), trial.toll);
  for (const Suggestion& suggestion : findings.suggestions) {
    cases.emplace_back(fmt::format("Suggested: <a href=\"#settings\">{}</a>", title_of(suggestion)),
                       suggestion.toll);
  }

  std::uint64_t most_blocked = 0;
  std::uint64_t most_muted = 0;
  for (const auto& [label, toll] : cases) {
    most_blocked = std::max(most_blocked, toll.blocked.part);
    most_muted = std::max(most_muted, toll.muted.part);
  }
  const auto cell = [](Share share, std::uint64_t most) {
    return meter(fmt::format("<small>{}</small> <b class=\"share\">{}</b>", with_commas(share.part),
                             percent(share)),
                 {share.part, most});
  };
  std::vector<Row> rows{{"Settings", "Messages blocked"}};
  if (findings.knows_mutes()) rows.back().emplace_back("People muted");
  for (const auto& [label, toll] : cases) {
    rows.push_back({label, cell(toll.blocked, most_blocked)});
    if (findings.knows_mutes()) rows.back().push_back(cell(toll.muted, most_muted));
  }
  return section("What other settings would change",
                 "<p>Each row judges the whole log again. Only the suggestions change more than "
                 "one thing.</p>\n" +
                     table(rows));
}

std::string offer(const Suggestion& suggestion, const Findings& findings) {
  std::string toml;
  for (std::string_view rest = suggestion.toml; !rest.empty();) {
    toml += escape(text::take_line(rest)) + "\n";
  }
  const Toll& toll = suggestion.toll;
  return fmt::format(
      "<div class=\"card\">\n<h3>{}</h3>\n<p>Blocks {} ({}){}.</p>\n<pre>{}</pre>\n</div>\n",
      title_of(suggestion), counted(toll.blocked.part, "message"), percent(toll.blocked),
      findings.knows_mutes()
          ? fmt::format(" and mutes {} ({})", people(toll.muted.part), percent(toll.muted))
          : "",
      toml);
}

std::string settings_to_paste(const Findings& findings, const Origin& origin) {
  std::string offers;
  for (const Suggestion& suggestion : findings.suggestions) offers += offer(suggestion, findings);
  return section(
      "Settings to paste",
      fmt::format(
          "<p id=\"settings\">{} Read any lists first: the bots are guesses, and whatever "
          "is exempt, allowed or too short can flood. The gentle preset misses spam that is "
          "slow, that varies from copy to copy, or that is short and from many names. On live IRC "
          "a name in <code>exempt</code> means an account; for a bot that has none, write a mask "
          "such as <code>*!user@host</code>.</p>\n"
          "<div class=\"pair\">\n{}</div>\n",
          origin.has_settings_file
              ? "Put these at the top of your settings file, in place of any keys of the "
                "same name."
              : "Save these in a file, and name it with <code>--config</code>.",
          offers));
}

}  // namespace

std::string render_choices(const Findings& findings, const Origin& origin) {
  return what_if(findings) + settings_to_paste(findings, origin);
}

}  // namespace unsaid::report
