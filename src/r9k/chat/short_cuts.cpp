#include "r9k/chat/short_cuts.h"

#include "r9k/chat/code.h"
#include "r9k/chat/literals.h"
#include "r9k/chat/short_words.h"

namespace unsaid::r9k::chat {
namespace {

/// Letters that are folded already and not stretched, then perhaps a sign that the scan removed.
bool is_tidy_foreign_word(std::string_view word) {
  if (is_in(word.back(), ",.?!:;")) word.remove_suffix(1);
  char32_t previous = 0;
  char32_t earlier = 0;
  while (!word.empty()) {
    const char32_t character = text::take_valid(word);
    const Traits traits = traits_of(character);
    if (!traits.letter || traits.has_case || traits.attaches) return false;
    if (character == previous && character == earlier) return false;
    earlier = previous;
    previous = character;
  }
  return true;
}

/// For a word with no letter or digit near its start.
bool tidy_common_signs(Word word, char* tidied) {
  static constexpr ShortWords unchanged(
      {":)", ":(", ";)", ":/", ":D", ":P", ":p", ":-)", ";-)", ":-(", "=)", "->", "^^", "<3"});
  const std::string_view text = word.text();
  if (unchanged.has(text)) return true;
  if (text.size() == 1 && is_in(text[0], "|></&+*^")) return !is_operator(word);

  const bool is_prose = text.size() > 2 ? is_made_of(text, ".?!")
                                        : (text.size() == 1 || text == "??") &&
                                              is_in(text[0], ",:?-.") && !is_operator(word) &&
                                              !(is_in(text[0], "-.") && is_shell_argument(word));
  if (is_prose) std::fill_n(tidied + word.begin(), text.size(), ' ');
  return is_prose;
}

/// Puts back the case of what is exact in a word's core. False if it is prose that may be
/// stretched.
bool restore_case(Word word, std::string_view core, Features features, char* tidied) {
  const auto restore = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) tidied[i] = core[i];
  };
  if (features.has_any(Features::host_sign)) {
    const std::size_t prefix = count_leading(core, "-!.");
    if (const std::optional<Link> link = find_link(core.substr(prefix))) {
      restore(prefix + link->scheme_end, prefix + link->host_begin);
      restore(prefix + link->host_end, core.size());
      return true;
    }
  }
  const bool exact = features.has_any(Features::digit) || is_in(core[0], "-!.") ||
                     is_literal(core) || is_argument_or_unit(word);
  if (exact) restore(0, core.size());
  return exact || !features.has_any(Features::tripled);
}

}  // namespace

bool tidy_common_word(Word word, Features features, char* tidied) {
  const std::string_view whole = word.text();
  if (features.has_any(Features::non_ascii)) return is_tidy_foreign_word(whole);
  if (features.has_any(Features::code_sign)) return false;

  const std::size_t lead = is_in(whole[0], "(\"'") ? 1 : 0;
  std::string_view core = whole.substr(lead);
  const std::size_t prefix = core.starts_with("--")                  ? 2
                             : is_in(byte_at(core, 0), "-!./@<*#~_") ? 1
                                                                     : 0;
  if (!is_ascii_alphanumeric(byte_at(core, prefix))) return tidy_common_signs(word, tidied);

  core = is_in(core.back(), ":;") ? core.substr(0, core.size() - 1)
                                  : without_trailing(core, ".,?!)\"'");
  const std::string_view trail = whole.substr(lead + core.size());
  const bool ends_plainly = is_ascii_letter(core.back()) ||
                            (text::is_digit(core.back()) && !is_in(byte_at(trail, 0), "\"'")) ||
                            (is_in(core.back(), "/_*>%^+") && trail.size() < 2);
  if (!ends_plainly) return false;
  if (features.has_any(Features::bracket) &&
      (features.has_any(Features::eyes) || core.find('(') != std::string_view::npos)) {
    return false;
  }

  tidied += word.begin();
  if (features.has_any(Features::capital | Features::tripled) &&
      !restore_case(word, core, features, tidied + lead)) {
    return false;
  }
  if (lead > 0) tidied[0] = ' ';
  for (std::size_t i = lead + core.size(); i < whole.size(); ++i) tidied[i] = ' ';
  return true;
}

bool join_address(const text::Buffer<char>& text, Span cut, std::string_view rest,
                  text::Buffer<char>& out) {
  if (!is_in(text[cut.end - 1], ":,") || text[cut.end] != ' ') return false;
  // A line of nothing but punctuation keeps it, which it would not after a name.
  if (std::ranges::none_of(rest, is_ascii_alphanumeric)) return false;

  const std::string_view name(&text[cut.begin], cut.size() - 1);
  out.resize(name.size() + 1 + rest.size());
  char* const joined = out.data();
  Features features;
  for (std::size_t i = 0; i < name.size(); ++i) {
    features.add(name[i]);
    joined[i] = to_lower(name[i]);
  }
  // Brackets and backticks could pair up with the line's own, and a dash at an edge may go.
  if (features.has_any(Features::code_sign | Features::non_ascii | Features::tripled) ||
      is_in(name.front(), "-@(\"'") || name.back() == '-') {
    return false;
  }
  const bool may_be_literal =
      features.has_any(Features::digit | Features::sign) || !is_capital(name[0]);
  if (features.has_any(Features::capital) && may_be_literal && is_literal(name)) {
    std::ranges::copy(name, joined);
  }
  joined[name.size()] = ' ';
  std::ranges::copy(rest, joined + name.size() + 1);
  return true;
}

}  // namespace unsaid::r9k::chat
