#include <algorithm>

#include <fmt/core.h>

#include "report/chart.h"
#include "report/markup.h"
#include "report/page_sections.h"
#include "text/printable.h"

namespace unsaid::report {
namespace {

using text::counted;
using text::with_commas;

/// A share of fewer messages than this is mostly chance.
constexpr std::uint64_t enough_messages = 10;

Chart::Column share_column(const std::string& label, Share blocked) {
  if (blocked.whole == 0) return {.label = label};
  return {label, blocked.percent(), percent(blocked),
          fmt::format("{}: {} of {} ({})", label, with_commas(blocked.part),
                      counted(blocked.whole, "message"), percent(blocked)),
          blocked.whole < enough_messages};
}

Chart::Column count_column(const std::string& label, std::uint64_t count) {
  return {label, static_cast<double>(count), with_commas(count),
          fmt::format("{}: {}", label, with_commas(count))};
}

std::string over_time(const Timeline& timeline) {
  constexpr text::Names<Timeline::Axis, 3> axis_titles{
      {"Date", "Time, counting from the first day of the log", "Place in the log"}};
  Chart chart{
      "Share of messages blocked",
      fmt::format("{} (each column is {}{})", axis_titles[timeline.axis],
                  timeline.step.find(' ') == std::string::npos ? "one " : "", timeline.step),
      Chart::Unit::percent};
  for (const Timeline::Period& period : timeline.periods) {
    chart.columns.push_back(share_column(period.start, period.blocked));
  }

  std::string words = "The history starts empty.";
  if (std::ranges::any_of(chart.columns, [](const auto& column) { return !column.value; })) {
    words += " A gap has no messages.";
  }
  if (std::ranges::any_of(chart.columns, &Chart::Column::faint)) {
    words += fmt::format(" A pale column has fewer than {} messages.", enough_messages);
  }
  if (timeline.left_out > 0) {
    words += fmt::format(" The plot leaves out {} that it cannot place.",
                         counted(timeline.left_out, "message"));
  }
  return section(timeline.axis == Timeline::Axis::position ? "Through the log" : "Over time",
                 fmt::format("<p>{}</p>\n{}", words, draw(chart)));
}

std::string by_length(const Findings& findings) {
  const std::string axis = "Length in characters";
  Chart shares{"Share of messages blocked", axis, Chart::Unit::percent};
  Chart counts{"Messages blocked", axis, Chart::Unit::count};
  for (std::size_t i = 0; i < length_bands.size(); ++i) {
    const std::string label = i + 1 < length_bands.size()
                                  ? fmt::format("{}–{}", length_bands[i], length_bands[i + 1] - 1)
                                  : fmt::format("{}+", length_bands[i]);
    shares.columns.push_back(share_column(label, findings.blocked_by_length[i]));
    counts.columns.push_back(count_column(label, findings.blocked_by_length[i].part));
  }
  return section("By length",
                 fmt::format("<p>Length is what the rules leave of a message, without its "
                             "nicknames.</p>\n<div class=\"pair\">\n{}{}</div>\n",
                             draw(shares), draw(counts)));
}

std::string repeated_lines(const Findings& findings) {
  if (findings.lines.empty()) return {};
  const bool has_people = findings.toll.muted.whole > 0;
  std::vector<Row> rows{{"Line", "Repeats"}};
  if (has_people) rows.back().emplace_back("People");
  for (const RepeatedLine& line : findings.lines) {
    const std::string words =
        line.text.empty() ? "<small>(only nicknames, or nothing)</small>" : excerpt(line.text, 140);
    rows.push_back(
        {words + (line.is_flood() ? badge("flood") : ""),
         meter(with_commas(line.repeats), {line.repeats, findings.lines.front().repeats})});
    if (has_people) rows.back().push_back(with_commas(line.people));
  }
  const std::string long_ones =
      findings.lines.size() > table_rows
          ? fmt::format(" After the first {} come only lines of {} characters or more.", table_rows,
                        long_line)
          : "";
  return section("The most repeated lines",
                 fmt::format("<p>Without their nicknames, and whether blocked or not.{}</p>\n{}",
                             long_ones, table(rows)));
}

std::string longest_mutes(const Findings& findings) {
  Chart chart{"People", "Their longest mute", Chart::Unit::count};
  for (std::size_t i = 0; i < mute_bands.size(); ++i) {
    const std::string from = text::format_duration(mute_bands[i]);
    chart.columns.push_back(count_column(i + 1 < mute_bands.size()
                                             ? from + "–" + text::format_duration(mute_bands[i + 1])
                                             : from + "+",
                                         findings.people_by_longest_mute[i]));
  }
  return draw(chart);
}

std::string offenders(const Findings& findings) {
  if (findings.offenders.empty()) return {};
  const Share muted = findings.toll.muted;
  std::vector<Row> rows{{"Most blocked", "Blocked", "Of their messages"}};
  if (muted.part > 0) rows.back().insert(rows.back().end(), {"Mutes", "Longest", "In all"});
  for (const Offender& offender : findings.offenders) {
    const Fate& fate = offender.fate;
    std::string who = name_of(offender.name);
    if (findings.channel_count > 1) who += " <small>in " + name_of(offender.channel) + "</small>";
    if (offender.likely_bot) who += badge("likely bot");
    Row& row = rows.emplace_back(Row{
        who,
        meter(with_commas(fate.blocked), {fate.blocked, findings.offenders.front().fate.blocked}),
        percent({fate.blocked, offender.messages})});
    if (muted.part == 0) continue;
    row.insert(row.end(), {with_commas(fate.mutes), rough_duration(fate.longest_mute),
                           rough_duration(fate.time_muted)});
  }
  if (muted.part == 0) return section("Who would have been blocked", table(rows));
  return section(
      "Who would have been muted",
      fmt::format("<p>{} of {}. For {} of them, no mute would have lasted a minute.</p>\n{}{}",
                  with_commas(muted.part), people(muted.whole),
                  with_commas(findings.people_by_longest_mute.front()), longest_mutes(findings),
                  table(rows)));
}

std::string by_channel(const Findings& findings) {
  if (findings.channel_count < 2) return {};
  std::vector<Row> rows{{"Channel", "Preset", "Messages", "Blocked"}};
  if (findings.knows_mutes()) rows.back().emplace_back("People muted");
  for (const auto& [name, preset, toll] : findings.channels) {
    rows.push_back({name_of(name), std::string(moderation::preset_names[preset]),
                    with_commas(toll.blocked.whole), meter(percent(toll.blocked), toll.blocked)});
    if (findings.knows_mutes()) rows.back().push_back(meter(percent(toll.muted), toll.muted));
  }
  const std::string busiest = findings.channels.size() < findings.channel_count
                                  ? fmt::format(" These are the busiest {}.", rows.size() - 1)
                                  : "";
  return section("By channel", fmt::format("<p>Each channel has a history of its own.{}</p>\n{}",
                                           busiest, table(rows)));
}

}  // namespace

std::string render_details(const Findings& findings) {
  const bool any_blocked = findings.toll.blocked.part > 0;
  return (any_blocked ? over_time(findings.timeline) + by_length(findings) : "") +
         repeated_lines(findings) + offenders(findings) + by_channel(findings);
}

}  // namespace unsaid::report
