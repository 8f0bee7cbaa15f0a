#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace unsaid::report {

/// A column chart. All its text is HTML.
struct Chart {
  enum class Unit : std::uint8_t { count, percent };

  struct Column {
    std::string label;
    std::optional<double> value;  ///< Nothing for a gap, which is not the same as 0.
    std::string figure;           ///< The value in writing.
    std::string detail;           ///< For whoever points at the column.
    bool faint = false;           ///< For a value that rests on little.
  };

  std::string y_title;
  std::string x_title;
  Unit unit;
  std::vector<Column> columns;  ///< At least one.
};

/// Draws it in SVG. It fills any width without scaling its text, so that a phone can read it.
std::string draw(const Chart& chart);

}  // namespace unsaid::report
