#include "r9k/chat/addresses.h"

#include "r9k/chat/characters.h"
#include "r9k/chat/words.h"
#include "text/lines.h"
#include "text/utf8.h"

namespace unsaid::r9k::chat {
namespace {

bool ends_address(char c) {
  return c == ':' || c == ',';
}

constexpr std::uint32_t no_link = UINT32_MAX;

/// Where a word has its "://" or "www.".
std::uint32_t link_start(const text::Buffer<char>& text, Span word) {
  const std::string_view bytes(text.data() + word.begin, word.size());
  const std::size_t start = std::min(bytes.find("://"), bytes.find("www."));
  return start < bytes.size() ? word.begin + static_cast<std::uint32_t>(start) : no_link;
}

}  // namespace

void find_words(const text::Buffer<char>& text, Span range, Spans& words) {
  std::string_view rest(text.data() + range.begin, range.size());
  std::uint32_t begin = range.begin;
  while (!rest.empty()) {
    const auto at = static_cast<std::uint32_t>(range.end - rest.size());
    if (traits_of(text::take_valid(rest)).in_nickname) continue;
    if (begin < at) words.push_back({begin, at});
    begin = static_cast<std::uint32_t>(range.end - rest.size());
  }
  if (begin < range.end) words.push_back({begin, range.end});
}

void widen_to_addresses(const text::Buffer<char>& text, const Nicknames& nicknames, Spans& cuts,
                        std::size_t first) {
  Span* kept = cuts.data() + first;
  Span word{};
  std::uint32_t link = no_link;
  for (const Span name : std::span(kept, cuts.end())) {
    Span cut = name;
    if (cut.begin > 0 && text[cut.begin - 1] == '@') --cut.begin;
    if (ends_address(text[cut.end])) ++cut.end;

    if (name.begin >= word.end) {
      word = word_around(text, cut);
      link = word.size() > cut.size() ? link_start(text, word) : no_link;
    }
    // Two links that differ only in somebody's name lead to different places.
    if (name.end >= link) continue;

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
