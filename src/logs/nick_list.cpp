#include "logs/nick_list.h"

#include <algorithm>

#include "logs/speech.h"
#include "text/lines.h"

namespace unsaid::logs {

void for_each_nickname(std::string_view list, const std::function<void(std::string_view)>& visit) {
  while (!list.empty()) {
    const std::string_view word = text::without_bom(text::take_word(list));
    if (word.starts_with('#')) {
      text::take_line(list);
      continue;
    }
    for (std::size_t begin = 0, end = 0; begin < word.size(); begin = end + 1) {
      end = std::min(word.find_first_of(",;\"", begin), word.size());
      if (end > begin) visit(without_rank(word.substr(begin, end - begin)));
    }
  }
}

}  // namespace unsaid::logs
