// Every instruction set that this machine runs, against the reference. The first byte chooses the
// rules and an offset from the edge of a block. Then come a line of nicknames, and messages.

#include "r9k/batch.h"
#include "r9k/chat/fold.h"
#include "r9k/reference.h"
#include "r9k/scan.h"
#include "support/harness.h"
#include "text/lines.h"

namespace unsaid::fuzz {
namespace {

struct Expected {
  std::string_view message;
  std::string bare;
  std::string as_said;
};

void check_scanner(Rules rules, std::string_view text, const r9k::Nicknames& nicknames,
                   const std::vector<Expected>& expected) {
  static const r9k::Fingerprinter fingerprinter(Secret{});
  r9k::Batch batch(rules);
  r9k::Messages& messages = batch.start();
  messages.text.append(text);
  r9k::scanner().split_lines(messages);
  require(messages.size() == expected.size(), "every line is found");
  for (std::size_t i = 0; i < expected.size(); ++i) {
    require_equal(messages[i], expected[i].message, "lines end where they should");
  }
  const std::span<Line> lines = batch.run(nicknames, fingerprinter);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    require_equal(batch.normalised(i), expected[i].bare, r9k::scanner().name);
    require(lines[i].without_nicknames == fingerprinter(expected[i].bare) &&
                lines[i].as_said == fingerprinter(expected[i].as_said),
            "both fingerprints are of the reference's text");
  }
}

}  // namespace

void run(std::string_view input) {
  const std::uint8_t choice = take_byte(input);
  const Rules rules = choice % 2 == 0 ? Rules::strict : Rules::chat;
  // The kernels work in windows of 4096 bytes, so one choice in four starts near the end of one.
  const std::size_t offset = choice / 2 % 32 * 2 + (choice >= 192 ? 4000 : 0);

  r9k::Nicknames nicknames(rules);
  test::Names names;
  for (std::string_view line = text::trim(text::take_line(input)); !line.empty();) {
    const std::string_view word = text::take_word(line);
    nicknames.add(word);
    std::string name(word);
    if (rules == Rules::chat) r9k::chat::fold(word, name);
    if (!name.empty()) names.insert(name);
  }

  const std::string text = std::string(offset, ' ').append(input) + "\n";
  std::vector<Expected> expected;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view message = text::take_line(rest);
    expected.push_back({message, test::reference_normalise(rules, message, names),
                        test::reference_normalise(rules, message, {})});
  }
  for (const r9k::Scanner* scanner : r9k::supported_scanners()) {
    r9k::choose_scanner(scanner->name);
    check_scanner(rules, text, nicknames, expected);
  }
}

}  // namespace unsaid::fuzz
