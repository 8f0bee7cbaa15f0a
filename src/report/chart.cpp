#include "report/chart.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "text/printable.h"

namespace unsaid::report {
namespace {

// In pixels. Across the chart, places are percentages.
constexpr double top = 18;
constexpr double baseline = 158;
constexpr double height = 182;

/// Up to this many columns each get a label and a figure.
constexpr std::size_t few_columns = 6;

/// Round values from 0 up to or past the tallest column.
struct Grid {
  double step;
  int lines;

  double y_of(double value) const { return baseline - (baseline - top) * value / (step * lines); }
};

Grid grid_for(const Chart& chart) {
  double tallest = 1;
  for (const Chart::Column& column : chart.columns) {
    tallest = std::max(tallest, column.value.value_or(0));
  }
  double step = 1;
  for (int i = 0; 5 * step < tallest; ++i) step *= i % 3 == 1 ? 2.5 : 2;
  return {step, static_cast<int>(std::ceil(tallest / step))};
}

std::string tick_label(Chart::Unit unit, double value) {
  if (unit == Chart::Unit::percent) return fmt::format("{:g}%", value);
  if (value >= 1e6) return fmt::format("{:g}M", value / 1e6);
  if (value >= 1e5) return fmt::format("{:g}k", value / 1e3);
  return text::with_commas(static_cast<std::uint64_t>(value));
}

std::string draw_grid(const Chart& chart, Grid grid) {
  std::string out;
  for (int line = 0; line <= grid.lines; ++line) {
    out += fmt::format(R"(<line x2="100%" y1="{0:.1f}" y2="{0:.1f}"/>)"
                       R"(<text class="y" x="-8" y="{0:.1f}" dy="4">{1}</text>)"
                       "\n",
                       grid.y_of(line * grid.step), tick_label(chart.unit, line * grid.step));
  }
  return out;
}

std::string draw_column(const Chart::Column& column, Grid grid, double left, double width) {
  if (!column.value) return {};
  // A sliver tells nought from a gap.
  const double y = std::min(grid.y_of(*column.value), baseline - 1);
  return fmt::format(
      R"(<rect{} x="{:.2f}%" width="{:.2f}%" y="{:.1f}" height="{:.1f}"><title>{}</title></rect>)"
      "\n",
      column.faint ? R"( class="faint")" : "", left + 0.12 * width, 0.76 * width, y, baseline - y,
      column.detail);
}

std::string draw_text(std::string_view style, double x, double y, std::string_view words) {
  return fmt::format("<text class=\"{}\" x=\"{:.2f}%\" y=\"{:.1f}\">{}</text>\n", style, x, y,
                     words);
}

}  // namespace

std::string draw(const Chart& chart) {
  const Grid grid = grid_for(chart);
  const std::size_t count = chart.columns.size();
  const bool few = count <= few_columns;
  const std::size_t stride = few ? 1 : (count + few_columns - 1) / few_columns;
  const double width = 100 / static_cast<double>(count);

  std::string body = draw_grid(chart, grid);
  for (std::size_t i = 0; i < count; ++i) {
    const Chart::Column& column = chart.columns[i];
    const double left = width * static_cast<double>(i);
    const double middle = left + width / 2;
    body += draw_column(column, grid, left, width);
    if (few && column.value) {
      body += draw_text("figure", middle, grid.y_of(*column.value) - 5, column.figure);
    }
    if (i % stride != 0 || (!few && middle > 94)) continue;
    // A narrow screen has room for only every other long label.
    const bool spare = i / stride % 2 == 1 && (!few || column.label.size() > 10);
    body += fmt::format(R"(<line class="tick" x1="{0:.2f}%" x2="{0:.2f}%" y1="{1}" y2="{2}"/>)",
                        middle, baseline, baseline + 4);
    body += draw_text(spare ? "spare" : "x", middle, baseline + 18, column.label);
  }
  return fmt::format(
      "<figure>\n<div class=\"y-title\">{0}</div>\n"
      "<svg width=\"100%\" height=\"{2}\" role=\"img\" aria-label=\"{0}; {1}\">\n{3}</svg>\n"
      "<figcaption>{1}</figcaption>\n</figure>\n",
      chart.y_title, chart.x_title, height, body);
}

}  // namespace unsaid::report
