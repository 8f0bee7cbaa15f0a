#pragma once

#include "r9k/chat/features.h"
#include "r9k/chat/words.h"

namespace unsaid::r9k::chat {

/// Gives the commonest kinds of untidy word the form that `WordRules` would, at a fraction of the
/// cost. `tidied` is the text that the word is in, after `Scanner::tidy_plain_words`.
/// Returns false for a word of any other kind.
bool tidy_common_word(Word word, Features features, char* tidied);

}  // namespace unsaid::r9k::chat
