#pragma once

#include <cstdint>
#include <string>

#include "r9k/messages.h"

namespace unsaid::r9k::chat {

/// Chat rules 6 to 8: punctuation at the edges of words, stretched letters, and spaces.
class Tidier {
 public:
  /// Sets `out` to the folded messages of `in`, tidied. Its spans may be out of order.
  void tidy(const Messages& in, Messages& out);

 private:
  text::Buffer<std::uint32_t> places_;
  Spans cuts_;
  std::string scratch_;
};

}  // namespace unsaid::r9k::chat
