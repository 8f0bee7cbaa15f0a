// The frame of the page, and its first screen.

#include "report/page.h"

#include <fmt/core.h>

#include "r9k/rules.h"
#include "replay/channel.h"
#include "report/markup.h"
#include "report/page_sections.h"
#include "report/page_style.h"
#include "text/printable.h"

namespace unsaid::report {
namespace {

using moderation::Preset;
using moderation::preset_names;
using text::counted;
using text::with_commas;

std::string source_of(const Origin& origin) {
  const std::string_view first = origin.paths.front();
  if (origin.paths.size() > 1) return counted(origin.paths.size(), "file");
  return first == "-" ? "stdin" : name_of(first.substr(first.rfind('/') + 1));
}

std::string header(const Findings& findings, const Origin& origin, std::string_view headline) {
  std::string facts = source_of(origin);
  if (findings.channel_count > 1) {
    facts += " · " + counted(findings.channel_count, "channel");
  } else if (findings.channel_count == 1 && findings.channels[0].name != replay::default_channel) {
    facts += " · " + name_of(findings.channels[0].name);
  }
  if (!findings.timeline.span.empty()) facts += " · " + findings.timeline.span;
  return fmt::format(
      "<header>\n<p><b>unsaid report</b> · {} · {} rules{}</p>\n<h1>{}</h1>\n</header>\n", facts,
      r9k::rules_names[findings.rules], origin.has_settings_file ? " · your settings" : "",
      headline);
}

std::string headline(const Findings& findings) {
  const std::string subject = findings.mixed_presets
                                  ? "Your settings"
                                  : fmt::format("The {} preset", preset_names[findings.preset]);
  const Share blocked = findings.toll.blocked;
  return fmt::format("{} would have blocked {} of {}", subject,
                     blocked.part == 0 ? "none" : with_commas(blocked.part),
                     counted(blocked.whole, "message"));
}

std::string card(std::string_view figure, std::string_view meaning) {
  return fmt::format("<div class=\"card\"><b>{}</b> {}</div>\n", figure, meaning);
}

std::string offenders_card(const std::vector<Offender>& offenders) {
  const Offender& first = offenders.front();
  std::string meaning =
      first.likely_bot ? "is blocked most, and looks like a bot" : "is blocked most";
  if (first.likely_bot && offenders.size() > 1 && offenders[1].likely_bot &&
      offenders[1].name != first.name) {
    meaning =
        fmt::format("and {} are blocked most, and look like bots", name_of(offenders[1].name));
  }
  return card(name_of(first.name), meaning);
}

std::string cards(const Findings& findings) {
  const Toll& toll = findings.toll;
  std::string out = card(percent(toll.blocked),
                         findings.repeats == toll.blocked.part
                             ? "of messages are repeats, and are blocked"
                             : fmt::format("of messages are blocked; {} are repeats",
                                           percent({findings.repeats, toll.blocked.whole})));
  if (toll.blocked.part > 0) {
    const Share brief{findings.blocked_by_length[0].part + findings.blocked_by_length[1].part,
                      toll.blocked.part};
    out += card(percent(brief),
                fmt::format("of those blocked have under {} characters", length_bands[2]));
  }
  if (findings.knows_mutes()) {
    out += card(percent(toll.muted),
                fmt::format("of people are muted: {}&nbsp;of&nbsp;{}", with_commas(toll.muted.part),
                            with_commas(toll.muted.whole)));
  }
  if (!findings.offenders.empty()) out += offenders_card(findings.offenders);
  return "<div class=\"cards\">\n" + out + "</div>\n";
}

std::string comparison(const Findings& findings) {
  std::string out;
  if (const auto& other = findings.other_preset) {
    out = fmt::format("The {} would have blocked <b>{}</b> of messages",
                      other->proposal.preset == Preset::gentle
                          ? "<b>gentle</b> preset, which stops only quick, exact floods,"
                          : "<b>r9k</b> preset, which stops every repeat,",
                      percent(other->toll.blocked));
    out += findings.knows_mutes()
               ? fmt::format(" and muted <b>{}</b> of people. ", percent(other->toll.muted))
               : ". ";
  }
  return fmt::format("<p>{}<a href=\"#settings\">Settings to paste</a></p>\n", out);
}

/// What the log leaves in doubt.
std::string caveats(const Findings& findings, const Origin& origin) {
  std::string out;
  const auto note = [&](std::string_view words) {
    out += fmt::format("<p class=\"note\">{}</p>\n", words);
  };
  const Coverage& coverage = findings.coverage;
  if (origin.unknown_lines > 0) {
    note(fmt::format(
        "{} of {} could not be understood. If the format is wrong, give <code>--format</code>.",
        with_commas(origin.unknown_lines), counted(origin.lines, "line")));
  }
  if (coverage.signed_and_timed < coverage.messages && findings.knows_mutes()) {
    note(fmt::format("No flood or mute is counted for {} without an author or a time.",
                     counted(coverage.messages - coverage.signed_and_timed, "message")));
  } else if (coverage.signed_and_timed < coverage.messages) {
    note(
        "Floods and mutes cannot be told without both authors and times, which this log lacks. "
        "So none is counted.");
  }
  if (coverage.steps_back > 0) {
    note(
        fmt::format("The log jumps back in time at {}, so some mutes may be missed. Give the "
                    "oldest file first.",
                    counted(coverage.steps_back, "place")));
  }
  return out;
}

std::string body(const Findings& findings, const Origin& origin) {
  if (findings.coverage.messages == 0) {
    return header(findings, origin, "No messages to judge") +
           fmt::format("<p>Read {} and found no message.</p>\n", counted(origin.lines, "line")) +
           caveats(findings, origin);
  }
  return header(findings, origin, headline(findings)) + cards(findings) + comparison(findings) +
         caveats(findings, origin) + render_details(findings) + render_choices(findings, origin) +
         "<footer><p>A dry run, from an empty history. It takes everybody to go on talking as they "
         "did, muted or not. A person is one nickname in one channel. A live moderator may differ: "
         "it also knows accounts and ops, and has a history and changes made by "
         "hand.</p></footer>\n";
}

}  // namespace

std::string render_page(const Findings& findings, const Origin& origin) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>unsaid report</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     page_style, body(findings, origin));
}

}  // namespace unsaid::report
