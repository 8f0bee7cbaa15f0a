#include "irc/names.h"

#include <algorithm>

#include "irc/message.h"
#include "text/lines.h"

namespace unsaid::irc {
namespace {

char lower(char c, CaseMapping mapping) {
  char last = 'Z';
  if (mapping == CaseMapping::strict_rfc1459) last = ']';
  if (mapping == CaseMapping::rfc1459) last = '^';
  return c >= 'A' && c <= last ? static_cast<char>(c + ('a' - 'A')) : c;
}

bool is_blank_or_control(char c) {
  return static_cast<unsigned char>(c) <= ' ' || c == '\x7F';
}

}  // namespace

std::string fold(std::string_view name, CaseMapping mapping) {
  std::string folded(name);
  for (char& c : folded) c = lower(c, mapping);
  return folded;
}

bool same_name(std::string_view a, std::string_view b, CaseMapping mapping) {
  return std::ranges::equal(a, b,
                            [=](char x, char y) { return lower(x, mapping) == lower(y, mapping); });
}

bool matches(std::string_view mask, std::string_view text, CaseMapping mapping) {
  // Only the latest star ever needs to take more, so no mask takes exponential time.
  std::size_t after_star = 0;
  std::size_t star_end = 0;
  std::size_t m = 0;
  for (std::size_t t = 0; t < text.size();) {
    if (m < mask.size() && mask[m] == '*') {
      after_star = ++m;
      star_end = t;
    } else if (m < mask.size() &&
               (mask[m] == '?' || lower(mask[m], mapping) == lower(text[t], mapping))) {
      ++m;
      ++t;
    } else if (after_star > 0) {
      m = after_star;
      t = ++star_end;
    } else {
      return false;
    }
  }
  return mask.find_first_not_of('*', m) == std::string_view::npos;
}

std::string literal_mask(std::string_view text) {
  // After $ or #, some servers expect a channel to forward the user to.
  constexpr std::string_view special = "*!@,$#";
  std::string mask(text);
  std::ranges::replace_if(
      mask, [&](char c) { return is_blank_or_control(c) || special.find(c) != std::string::npos; },
      '?');
  return mask;
}

Source split_source(std::string_view source) {
  std::string_view user = take_field(source, '@');
  const std::string_view nick = take_field(user, '!');
  return {nick, user, source};
}

bool is_nickname(std::string_view name) {
  return !name.empty() && name.size() <= 64 && !text::is_digit(name.front()) &&
         name.front() != '-' && name.find_first_of(",*?!@.:#&$+%") == std::string_view::npos &&
         std::ranges::none_of(name, is_blank_or_control);
}

bool is_channel_name(std::string_view name) {
  return !name.empty() && name.size() <= 200 && name.find_first_of("#&+!") == 0 &&
         name.find(',') == std::string_view::npos &&
         std::ranges::none_of(name, is_blank_or_control);
}

}  // namespace unsaid::irc
