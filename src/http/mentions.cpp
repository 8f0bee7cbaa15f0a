#include "http/mentions.h"

#include <algorithm>
#include <set>

#include "r9k/chat/characters.h"
#include "text/utf8.h"

namespace unsaid::http {
namespace {

bool starts_with_letter(std::string_view text) {
  return !text.empty() && r9k::chat::traits_of(text::take_valid(text)).in_nickname;
}

bool closes_address(std::string_view rest) {
  return rest.starts_with(':') || rest.starts_with(',');
}

/// The longest of the sorted `names` that starts `text` and is an address there, or else nothing.
std::string_view mention_at(std::string_view text, bool after_at_sign,
                            const std::vector<std::string>& names) {
  for (std::string_view key = text; !key.empty();) {
    const auto above = std::ranges::upper_bound(names, key, std::less<>());
    if (above == names.begin()) break;
    const std::string_view name = *std::prev(above);
    const auto shared =
        static_cast<std::size_t>(std::ranges::mismatch(name, key).in1 - name.begin());
    if (shared == name.size()) {
      const std::string_view rest = text.substr(shared);
      const bool is_whole = name.ends_with('>') || !starts_with_letter(rest);
      const bool has_at_sign = after_at_sign || name.find('@') != std::string_view::npos;
      if (closes_address(rest) || (is_whole && has_at_sign)) return name;
    }
    key = key.substr(0, std::min(shared, name.size() - 1));
  }
  return {};
}

}  // namespace

bool is_one_word(std::string_view name) {
  while (starts_with_letter(name)) text::take_valid(name);
  return name.empty();
}

Unmentioned remove_mentions(std::string_view text, std::vector<std::string> names) {
  std::ranges::sort(names);
  std::string left;
  std::set<std::string_view> found;
  // Only at the start of a word, so that links are left whole. They hold no '<', as Discord's do.
  for (bool at_start = true; !text.empty();) {
    std::string_view name = at_start || text.starts_with('<') ? mention_at(text, false, names) : "";
    if (at_start && name.empty() && text.starts_with('@')) {
      name = mention_at(text.substr(1), true, names);
      if (!name.empty()) text.remove_prefix(1);
    }
    if (name.empty()) {
      at_start = text.front() == ' ' || (at_start && text.front() == '(');
      left += text.front();
      text.remove_prefix(1);
    } else {
      found.insert(name);
      text.remove_prefix(name.size());
      if (closes_address(text)) text.remove_prefix(1);
    }
  }
  return {left, found.size()};
}

}  // namespace unsaid::http
