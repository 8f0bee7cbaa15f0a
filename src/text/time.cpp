#include "text/time.h"

#include <algorithm>
#include <array>
#include <utility>

#include "text/lines.h"

namespace unsaid::text {
namespace {

struct Unit {
  char letter;
  Seconds size;
};

constexpr std::array<Unit, 5> units{{{'w', std::chrono::weeks(1)},
                                     {'d', std::chrono::days(1)},
                                     {'h', std::chrono::hours(1)},
                                     {'m', std::chrono::minutes(1)},
                                     {'s', Seconds(1)}}};

}  // namespace

std::optional<Seconds> parse_duration(std::string_view text) {
  Seconds total{};
  do {
    const std::size_t end = text.find_first_not_of("0123456789 ");
    if (end == std::string_view::npos) return std::nullopt;
    const std::optional<std::uint64_t> count = parse_unsigned(trim(text.substr(0, end)));
    const auto* const unit = std::ranges::find(units, text[end], &Unit::letter);
    if (!count || unit == units.end()) return std::nullopt;
    if (std::cmp_greater(*count, (longest_duration - total) / unit->size)) return std::nullopt;
    total += unit->size * static_cast<Seconds::rep>(*count);
    text = trim(text.substr(end + 1));
  } while (!text.empty());
  return total;
}

std::string format_duration(Seconds duration) {
  std::string out;
  for (const Unit unit : units) {
    if (unit.letter == 'w' || duration < unit.size) continue;
    if (!out.empty()) out += ' ';
    out += std::to_string(duration / unit.size) + unit.letter;
    duration %= unit.size;
  }
  return out.empty() ? "0s" : out;
}

}  // namespace unsaid::text
