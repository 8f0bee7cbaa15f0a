#include "r9k/chat/fold.h"

#include <algorithm>

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>

#include "r9k/chat/characters.h"
#include "r9k/chat/formatting.h"
#include "r9k/chat/icu.h"
#include "r9k/chat/look_alikes.h"
#include "text/utf8.h"
#include "text/windows_1252.h"

namespace unsaid::r9k::chat {
namespace {

// Unicode's own limit for safe streaming. Sorting a longer stack of marks takes quadratic time.
constexpr int most_marks = 30;

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

/// Invisible tags after a black flag make it the flag of England, Scotland or Wales. Returns their
/// size in bytes if `rest` starts with such tags, or else 0.
std::size_t flag_tags_size(char32_t character, std::string_view rest) {
  constexpr std::size_t size = 24;
  if (character != U'\U0001F3F4' || rest.size() < size) return 0;
  const icu::UnicodeString flag = icu::UnicodeString(static_cast<UChar32>(character)) +
                                  icu::UnicodeString::fromUTF8(piece(rest.substr(0, size)));
  const bool real =
      u_stringHasBinaryProperty(flag.getBuffer(), flag.length(), UCHAR_RGI_EMOJI_TAG_SEQUENCE) != 0;
  return real ? size : 0;
}

/// What a text holds, so that steps that would change nothing can be left out.
struct Contents {
  bool unstable = false;
  bool has_case = false;
  bool latin = false;
  bool other_letters = false;

  void note(Traits traits) {
    unstable |= traits.unstable;
    has_case |= traits.has_case;
    latin |= traits.latin;
    other_letters |= traits.letter && !traits.latin;
  }
};

/// Copies what a reader sees. This comes before NFKC, so that nothing invisible can keep a letter
/// and its accent apart.
Contents copy_visible(std::string_view rest, std::string& out) {
  Contents contents;
  out.clear();
  int marks = 0;
  const char* uncopied = rest.data();
  while (!rest.empty()) {
    const char* const start = rest.data();
    const char32_t character = text::take_valid(rest);
    const Traits traits = traits_of(character);
    if (!traits.invisible) marks = traits.attaches && !traits.blank ? marks + 1 : 0;
    if (traits.invisible || marks > most_marks || (traits.blank && character != ' ')) {
      out.append(uncopied, start);
      if (traits.blank) out += ' ';
      skip_colour_numbers(character, rest);
      uncopied = rest.data();
    } else {
      contents.note(traits);
      rest.remove_prefix(flag_tags_size(character, rest));
    }
  }
  out.append(uncopied, rest.end());
  return contents;
}

/// Runs one of ICU's transformations of UTF-8 on `text`.
template <class Transformation>
void transform(std::string& text, Transformation transformation) {
  thread_local std::string result;
  result.clear();
  icu::StringByteSink<std::string> sink(&result);
  call_icu([&](UErrorCode& status) {
    transformation(piece(text), sink, status);
    return 0;
  });
  text.swap(result);
}

void compose(std::string& text) {
  transform(text, [](icu::StringPiece in, icu::ByteSink& out, UErrorCode& status) {
    nfkc().normalizeUTF8(0, in, out, nullptr, status);
  });
}

void fold_case(std::string& text) {
  transform(text, [](icu::StringPiece in, icu::ByteSink& out, UErrorCode& status) {
    icu::CaseMap::utf8Fold(0, in, out, nullptr, status);
  });
}

}  // namespace

void fold(std::string_view message, std::string& out) {
  message = without_action_marker(message);
  if (std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; })) {
    out = message;
    for (char& c : out) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
    return;
  }

  const Contents contents = text::is_valid_utf8(message)
                                ? copy_visible(message, out)
                                : copy_visible(text::from_windows_1252(message), out);
  const bool may_mix_scripts = contents.unstable || (contents.latin && contents.other_letters);
  if (!may_mix_scripts && !contents.has_case) return;
  if (contents.unstable) compose(out);
  if (may_mix_scripts) replace_look_alikes(out);
  fold_case(out);
  compose(out);  // The last two steps can leave a letter and its accent apart.
}

}  // namespace unsaid::r9k::chat
