// The chat rules' short cuts for plain ASCII.
// Only scan.cpp includes this, once for each instruction set.

#if defined(UNSAID_SCAN_CHAT) == defined(HWY_TARGET_TOGGLE)
#ifdef UNSAID_SCAN_CHAT
#undef UNSAID_SCAN_CHAT
#else
#define UNSAID_SCAN_CHAT
#endif

#include "r9k/scan_blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unsaid::r9k::HWY_NAMESPACE {

inline bool fold_ascii(const text::Buffer<char>& text, Span range, Messages& out) {
  const auto begin = static_cast<std::uint32_t>(out.text.size());
  const std::uint32_t size = range.size();
  const char* const from = text.data() + range.begin;
  char* const to = out.text.extend(size + 1);
  std::uint64_t special = 0;
  for (std::uint32_t at = 0; at < size; at += block_size) {
    std::uint64_t printable = 0;
    for (std::size_t i = 0; i < block_size; i += lanes) {
      const Bytes bytes = load(from + at + i);
      store(hn::Or(bytes, hn::IfThenElseZero(within(bytes, 'A', 'Z'), splat(0x20))), to + at + i);
      printable |= bits_of(within(bytes, ' ', '~')) << i;
    }
    special |= ~printable & first_places(size - at);
  }
  if (special != 0) {
    out.text.resize(begin);
    return false;
  }
  to[size] = '\n';
  out.spans.push_back({begin, begin + size});
  return true;
}

inline void find_untidy(const text::Buffer<char>& text, text::Buffer<std::uint32_t>& places) {
  const auto size = static_cast<std::uint32_t>(text.size());
  places.clear();
  std::uint64_t after_blank = 1;
  for (std::uint32_t at = 0; at < size; at += block_size) {
    std::uint64_t blank = 0;
    std::uint64_t other = 0;
    std::uint64_t untidy = 0;
    for (std::size_t i = 0; i < block_size; i += lanes) {
      const char* const here = text.data() + at + i;
      const Bytes bytes = load(here);
      const Bytes next = load(here + 1);
      const Mask letter = within(bytes, 'a', 'z');
      const Mask mark =
          hn::AndNot(hn::Or(letter, within(bytes, '0', '9')), hn::Gt(bytes, splat(' ')));
      const Mask thrice = hn::And(hn::Eq(bytes, next), hn::Eq(bytes, load(here + 2)));
      const Mask ends_word = hn::And(mark, within(next, '\0', ' '));
      blank |= bits_of(within(bytes, '\0', ' ')) << i;
      other |= bits_of(mark) << i;
      untidy |= bits_of(hn::Or(hn::Or(hn::And(letter, thrice), ends_word), above_ascii(bytes)))
                << i;
    }
    untidy |= other & ((blank << 1) | after_blank);
    after_blank = blank >> 63;

    const std::uint64_t first_of_runs = untidy & ~(untidy << 1) & first_places(size - at);
    list_places<4>(first_of_runs, at, places.extend(count_places(first_of_runs)));
  }
}

}  // namespace unsaid::r9k::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
