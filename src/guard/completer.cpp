#include "guard/completer.h"

#include "guard/commands.h"
#include "text/lines.h"
#include "text/utf8.h"
#include "unsaid/completion.h"

namespace unsaid::guard {
namespace {

Completion complete_from(const completion::Dictionary& dictionary, std::string_view word) {
  completion::InputLine input(dictionary);
  input.type(word);
  input.tab();
  Completion result{input.text(), input.candidate_count(),
                    input.candidates(Completion::candidate_limit)};
  if (result.count == 1) result.word = result.candidates.front();
  return result;
}

/// The parameter that follows `words`, which start with a command.
std::string_view parameter_after(std::string_view words) {
  const std::string_view name = text::take_word(words);
  if (name.empty()) return "COMMAND";
  const Command* const command = find_command(name);
  if (command == nullptr) return "";
  std::string_view parameters = command->parameters;
  std::string_view parameter = text::take_word(parameters);
  while (!text::take_word(words).empty() && parameter.find("TEXT") == std::string_view::npos) {
    parameter = text::take_word(parameters);
  }
  if (text::take_prefix(parameter, "[")) parameter.remove_suffix(1);
  return parameter;
}

}  // namespace

Completion complete(Guard& guard, std::string_view line) {
  const std::string_view word = line.substr(line.rfind(' ') + 1);
  std::string_view before = line.substr(0, line.size() - word.size());
  if (!text::is_valid_utf8(word)) return {std::string(word)};

  const std::string_view parameter = parameter_after(before);
  completion::Dictionary words(completion::Case::ignore);
  if (parameter == "COMMAND") {
    for (const Command& command : commands()) words.insert(command.name);
  } else if (parameter == "CHANNEL") {
    for (const Room& room : guard.rooms()) {
      if (text::is_valid_utf8(room.name())) words.insert(room.name());
    }
  } else if (parameter == "NICK" || parameter == "TEXT") {
    text::take_word(before);
    if (const Room* const room = guard.room(text::take_word(before))) {
      return complete_from(room->present(), word);
    }
  }
  return complete_from(words, word);
}

}  // namespace unsaid::guard
