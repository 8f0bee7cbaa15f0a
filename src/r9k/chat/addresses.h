// Which bytes of cleaned text are nicknames.
#pragma once

#include <string_view>

#include "r9k/messages.h"
#include "r9k/nicknames.h"

namespace unsaid::r9k::chat {

/// Appends each longest run of nickname characters within `range`, of any script, that is one of
/// `names` in folded case.
void find_names(const text::Buffer<char>& text, Span range, const NameSet& names, Spans& found);

/// Takes the nicknames in `cuts` from index `first` on. Drops those that are part of a literal, or
/// are just a common word. Widens the others over a leading "@", brackets or quotes around them,
/// and a trailing ":" or ",".
void widen_to_addresses(const text::Buffer<char>& text, const Nicknames& nicknames, Spans& cuts,
                        std::size_t first);

/// The nickname in one of those cuts.
std::string_view name_in_address(std::string_view address);

}  // namespace unsaid::r9k::chat
