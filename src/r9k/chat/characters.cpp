#include "r9k/chat/characters.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include "r9k/chat/icu.h"

namespace unsaid::r9k::chat {
namespace {

bool is_one_of(char32_t character, std::u32string_view characters) {
  return characters.find(character) != std::u32string_view::npos;
}

// Not white space to Unicode, but drawn as a gap: the Hangul fillers, the empty Braille cell and
// the null notehead.
constexpr std::u32string_view blank_looking = U"\u115F\u1160\u3164\uFFA0\u2800\U0001D159";

// Punctuation to Unicode, but symbols to a reader.
constexpr std::u32string_view symbols = U"#%&*/@\\§¶†‡‰‱′※⁂\u0609\u060A\u066A";

constexpr std::u32string_view irc_nickname_signs = U"[]\\`_^{|}-";

}  // namespace

Traits look_up_traits(char32_t character) {
  const auto c = static_cast<UChar32>(character);
  const std::uint32_t category = U_GET_GC_MASK(c);
  const auto has = [c](UProperty property) { return u_hasBinaryProperty(c, property) != 0; };
  const auto is = [category](std::uint32_t categories) { return (category & categories) != 0; };

  Traits traits{.known = true};
  traits.blank = has(UCHAR_WHITE_SPACE) || is_one_of(character, blank_looking);
  traits.invisible =
      !traits.blank &&
      (has(UCHAR_DEFAULT_IGNORABLE_CODE_POINT) ||
       (is(U_GC_CC_MASK | U_GC_CF_MASK) && !has(UCHAR_PREPENDED_CONCATENATION_MARK)));
  traits.attaches = nfkc().hasBoundaryBefore(c) == 0;
  traits.unstable =
      traits.attaches || u_getIntPropertyValue(c, UCHAR_NFKC_QUICK_CHECK) != UNORM_YES;
  traits.has_case = has(UCHAR_CHANGES_WHEN_CASEFOLDED);
  traits.letter = is(U_GC_L_MASK);
  traits.latin = traits.letter && u_getIntPropertyValue(c, UCHAR_SCRIPT) == USCRIPT_LATIN;
  traits.numeral = u_getIntPropertyValue(c, UCHAR_NUMERIC_TYPE) != U_NT_NONE;
  traits.in_word = is(U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK);
  traits.in_nickname = traits.in_word || is_one_of(character, irc_nickname_signs);
  traits.punctuation =
      is(U_GC_P_MASK) && !is(U_GC_PC_MASK) && !is_one_of(character, symbols) && !has(UCHAR_EMOJI);
  return traits;
}

}  // namespace unsaid::r9k::chat
