#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "unsaid/history.h"

namespace unsaid::replay {

/// The texts that recent messages have had, so that an edit is not taken for a repeat of itself.
class Edits {
 public:
  /// A text is known for at least this many more calls of `note`.
  static constexpr std::size_t reach = 100'000;

  /// What makes two lines versions of one message.
  struct MessageId {
    std::string_view channel;
    std::string_view author;
    std::string_view id;
  };

  Edits();
  ~Edits();

  /// Notes a version of a message, and the history's verdict on it. If an earlier version had the
  /// same text, with or without nicknames, returns the verdict on that one.
  std::optional<Verdict> note(const MessageId& message, const Line& line, Verdict verdict);

 private:
  struct Tables;
  std::unique_ptr<Tables> tables_;
};

}  // namespace unsaid::replay
