// The JSON of requests.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace unsaid::http {

/// What a client says of one line. Every route takes the same fields, and needs some of them.
struct Fields {
  std::string_view channel;
  std::string_view author;  ///< Empty if there is none.
  std::string_view text;
  std::string_view id;  ///< Empty if there is none.
  std::vector<std::string_view> nicks;
};

/// What a body must hold besides a channel.
struct Shape {
  bool author = false;
  bool text = false;
  bool batch = false;  ///< It is {"checks": [...]}, and each of those must hold them.
};

/// Passes on each line of a body, in order; the views last only for that call. Throws Refusal,
/// which names the field, at the first thing that is wrong.
void read_body(std::string_view body, Shape shape, const std::function<void(const Fields&)>& take);

}  // namespace unsaid::http
