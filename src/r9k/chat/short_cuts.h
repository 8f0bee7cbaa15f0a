#pragma once

#include "r9k/chat/features.h"
#include "r9k/chat/words.h"

namespace unsaid::r9k::chat {

/// Gives the commonest kinds of untidy word the form that `WordRules` would, at a fraction of the
/// cost. `tidied` is the text that the word is in, after `Scanner::tidy_plain_words`.
/// Returns false for a word of any other kind.
bool tidy_common_word(const Word& word, Features features, char* tidied);

/// For a line of `text` whose only cut is at its start, and whose form without that is
/// `forms[index]`: adds its form as said to `out`. Returns false unless the cut is a simple
/// address, such as "ana:".
bool join_address(const text::Buffer<char>& text, Span cut, const Messages& forms,
                  std::size_t index, Messages& out);

}  // namespace unsaid::r9k::chat
