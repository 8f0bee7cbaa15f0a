// Chat rule 5: which bytes of folded text are nicknames.
#pragma once

#include <string_view>

#include "r9k/messages.h"
#include "r9k/nicknames.h"

namespace unsaid::r9k::chat {

/// Appends each longest run of nickname characters, of any script, within `range`.
void find_words(const text::Buffer<char>& text, Span range, Spans& words);

/// Takes the nicknames in `cuts` from index `first` on. Widens each over a leading "@" and a
/// trailing ":" or ",", and drops those that are part of a link or are just a common word.
void widen_to_addresses(const text::Buffer<char>& text, const Nicknames& nicknames, Spans& cuts,
                        std::size_t first);

/// The nickname in one of those cuts.
std::string_view name_in_address(std::string_view address);

}  // namespace unsaid::r9k::chat
