#include "completion/keys.h"

#include <array>
#include <span>
#include <utility>

#include <fmt/compile.h>

#include "completion/prefetch.h"

namespace unsaid::completion {
namespace {

void append_answers(std::span<const std::int64_t> ids, text::Buffer<char>& answers) {
  constexpr std::size_t longest_line = 11;
  char* end = answers.extend(ids.size() * longest_line);
  for (const std::int64_t id : ids) end = fmt::format_to(end, FMT_COMPILE("{}\n"), id);
  answers.resize(static_cast<std::size_t>(end - answers.data()));
}

std::size_t press_block(std::string_view keys, Cursor& line, text::Buffer<char>& answers) {
  std::array<std::int64_t, prefetch_size> ids;
  std::size_t enters = 0;
  const char* at = keys.data();
  Cursor cursor = std::move(line);  // A local one can live in registers.
  for (; at != keys.data() + keys.size(); ++at) {
    const char key = *at;
    if (key >= 'a' && key <= 'z') {
      cursor.type(static_cast<char32_t>(key));
    } else if (key == 'T') {
      cursor.tab();
    } else if (key == 'B') {
      cursor.backspace();
    } else if (key == 'E') {
      const std::optional<Id> id = cursor.enter();
      ids[enters++] = id ? std::int64_t{*id} : -1;
    } else {
      break;
    }
  }
  line = std::move(cursor);
  append_answers(std::span(ids).first(enters), answers);
  return static_cast<std::size_t>(at - keys.data());
}

}  // namespace

std::size_t press_keys(std::string_view keys, Cursor& cursor, text::Buffer<char>& answers) {
  for (std::size_t start = 0; start < keys.size(); start += prefetch_size) {
    const std::string_view block = keys.substr(start, prefetch_size);
    prefetch(cursor.trie(), block, 'E');
    const std::size_t pressed = press_block(block, cursor, answers);
    if (pressed < block.size()) return start + pressed;
  }
  return keys.size();
}

}  // namespace unsaid::completion
