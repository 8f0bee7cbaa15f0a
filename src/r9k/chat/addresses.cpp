#include "r9k/chat/addresses.h"

#include "r9k/chat/characters.h"
#include "r9k/chat/words.h"
#include "text/lines.h"

namespace unsaid::r9k::chat {
namespace {

bool ends_address(char c) {
  return c == ':' || c == ',';
}

/// Where the link in a word begins to matter: at its "://" or "www.", or else at the word's end.
std::uint32_t link_start(const text::Buffer<char>& text, Span word) {
  const std::string_view bytes(text.data() + word.begin, word.size());
  const std::size_t start = std::min({bytes.find("://"), bytes.find("www."), bytes.size()});
  return word.begin + static_cast<std::uint32_t>(start);
}

}  // namespace

void find_words(const text::Buffer<char>& text, Span range, Spans& words) {
  std::string_view rest(text.data() + range.begin, range.size());
  std::uint32_t begin = range.begin;
  while (!rest.empty()) {
    const auto at = static_cast<std::uint32_t>(range.end - rest.size());
    if (traits_of(take(rest)).in_nickname) continue;
    if (begin < at) words.push_back({begin, at});
    begin = static_cast<std::uint32_t>(range.end - rest.size());
  }
  if (begin < range.end) words.push_back({begin, range.end});
}

void widen_to_addresses(const text::Buffer<char>& text, const Nicknames& nicknames, Spans& cuts,
                        std::size_t first) {
  Span* kept = cuts.data() + first;
  Span word{};
  std::uint32_t link = 0;
  for (const Span name : std::span(kept, cuts.end())) {
    if (name.begin >= word.end) {
      word = word_around(text, name);
      link = word.size() <= name.size() + 1 ? word.end : link_start(text, word);
    }
    // Two links that differ only in somebody's name lead to different places.
    if (name.end >= link && link < word.end) continue;

    Span cut = name;
    if (cut.begin > word.begin && text[cut.begin - 1] == '@') --cut.begin;
    if (ends_address(text[cut.end])) ++cut.end;
    const bool addressed = cut.size() > name.size();
    if (addressed || !nicknames.is_common_word({&text[name.begin], name.size()})) *kept++ = cut;
  }
  cuts.resize(static_cast<std::size_t>(kept - cuts.data()));
}

std::string_view name_in_address(std::string_view address) {
  text::take_prefix(address, "@");
  if (ends_address(address.back())) address.remove_suffix(1);
  return address;
}

}  // namespace unsaid::r9k::chat
