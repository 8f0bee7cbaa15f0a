#include "report/markup.h"

#include <fmt/core.h>

#include "text/printable.h"
#include "text/utf8.h"

namespace unsaid::report {
namespace {

bool steers_text(char32_t c) {
  return text::steers_terminal(c) || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
}

std::string_view entity_for(char byte) {
  switch (byte) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '"':
      return "&quot;";
    case '\'':
      return "&#39;";
    default:
      return {};
  }
}

}  // namespace

void append_visibly(std::string& out, char32_t character) {
  if (steers_text(character)) {
    out += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(character));
  } else {
    text::append_character(out, character);
  }
}

std::string escape(std::string_view bytes) {
  std::string out;
  while (!bytes.empty()) {
    const char first = bytes.front();
    const std::optional<char32_t> character = text::take_character(bytes);
    if (!character) {
      out += text::printable({&first, 1});
    } else if (const std::string_view entity = entity_for(first); !entity.empty()) {
      out += entity;
    } else {
      append_visibly(out, *character);
    }
  }
  return out;
}

std::string excerpt(std::string_view bytes, std::size_t most_characters) {
  std::string_view rest = bytes;
  for (std::size_t i = 0; i < most_characters && !rest.empty(); ++i) text::take_character(rest);
  bytes.remove_suffix(rest.size());
  return fmt::format("<bdi>{}{}</bdi>", escape(bytes), rest.empty() ? "" : "…");
}

std::string name_of(std::string_view bytes) {
  return excerpt(bytes, 40);
}

std::string percent(Share share) {
  const double value = share.percent();
  if (share.part == 0) return "0%";
  if (value < 0.1) return "&lt;0.1%";
  if (value > 99 && share.part < share.whole) return "&gt;99%";
  return fmt::format("{:.{}f}%", value, value < 9.95 ? 1 : 0);
}

std::string people(std::uint64_t count) {
  return count == 1 ? "1 person" : text::with_commas(count) + " people";
}

std::string rough_duration(Seconds duration) {
  const std::string exact = text::format_duration(duration);
  return exact.substr(0, exact.find(' ', exact.find(' ') + 1));
}

std::string meter(std::string_view label, Share share) {
  return fmt::format(R"({}<span class="meter"><span style="width:{:.1f}%"></span></span>)", label,
                     share.percent());
}

std::string badge(std::string_view label) {
  return fmt::format(R"( <span class="badge">{}</span>)", label);
}

std::string section(std::string_view title, std::string_view body) {
  return fmt::format("<section>\n<h2>{}</h2>\n{}</section>\n", title, body);
}

std::string table(std::span<const Row> rows) {
  std::string out = "<div class=\"table\"><table>\n";
  for (const Row& row : rows) {
    out += "<tr>";
    for (const std::string& cell : row) {
      out += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", cell);
    }
    out += "</tr>\n";
  }
  return out + "</table></div>\n";
}

}  // namespace unsaid::report
