#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "moderation/standing.h"
#include "text/time.h"
#include "unsaid/history.h"

namespace unsaid::moderation {

/// Counts recent copies of lines. It holds only those within their window, and at most
/// `most_lines` of them: past that it starts afresh, which can only let a copy through.
class FloodWatch {
 public:
  static constexpr std::size_t most_lines = 1'000'000;

  struct Limit {
    std::uint32_t count;
    Seconds window;
  };

  /// Where a line comes from. The fields are those of an Utterance.
  struct Origin {
    std::string_view author;
    std::uint64_t message = 0;
    LiveTime pardoned_at;
  };

  FloodWatch();
  FloodWatch(FloodWatch&& other) noexcept;
  FloodWatch& operator=(FloodWatch&& other) noexcept;
  ~FloodWatch();

  /// Notes a line, and says whether its author has now said it `limit.count` times in the window.
  bool note_copy(const Line& line, const Origin& origin, Limit limit);

  /// Notes a line, and says whether `limit.count` different people have now said it in the window.
  bool note_author(const Line& line, const Origin& origin, Limit limit);

 private:
  class Tally;
  std::unique_ptr<Tally> copies_;
  std::unique_ptr<Tally> authors_;
};

}  // namespace unsaid::moderation
