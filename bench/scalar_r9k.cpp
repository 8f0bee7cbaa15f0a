// The R9K task as a careful competitor would solve it without vector code: the whole input in
// memory, normalised in place, with Swiss tables of string views that are reserved in advance.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include <boost/unordered/unordered_flat_set.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace {

struct Hash {
  using is_avalanching = std::true_type;
  std::size_t operator()(std::string_view text) const {
    return XXH3_64bits(text.data(), text.size());
  }
};
using Set = boost::unordered_flat_set<std::string_view, Hash>;

constexpr std::array<bool, 256> word_bytes = [] {
  std::array<bool, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c) {
    table[c] =
        c >= 0x80 || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
  }
  return table;
}();

bool in_word(char c) {
  return word_bytes[static_cast<unsigned char>(c)];
}

/// The file and two more newlines, or nothing. It is never freed.
char* read_file(const char* path) {
  const int file = ::open(path, O_RDONLY);
  struct stat status{};
  if (file < 0 || ::fstat(file, &status) != 0) return nullptr;
  const auto size = static_cast<std::size_t>(status.st_size);
  static char* const text = new char[size + 2];
  for (std::size_t done = 0; done < size;) {
    const ssize_t got = ::read(file, text + done, size - done);
    if (got <= 0) return nullptr;
    done += static_cast<std::size_t>(got);
  }
  text[size] = text[size + 1] = '\n';
  return text;
}

/// Normalises the line at `in` where it stands, and moves `in` to the next.
std::string_view normalise(char*& in, const Set& nicknames) {
  char* const begin = in;
  char* out = in;
  while (*in != '\n') {
    if (in_word(*in)) {
      const char* const word = in;
      char* const copy = out;
      while (in_word(*in)) ++in;
      const auto size = static_cast<std::size_t>(in - word);
      if (nicknames.contains({word, size})) continue;
      if (copy != word) std::memmove(copy, word, size);
      out += size;
    } else {
      const char c = *in++;
      if (c != ' ' || (out != begin && out[-1] != ' ')) *out++ = c;
    }
  }
  ++in;
  if (out != begin && out[-1] == ' ') --out;
  return {begin, out};
}

}  // namespace

int main(int argc, char** argv) {
  char* in = argc == 2 ? read_file(argv[1]) : nullptr;
  if (in == nullptr) return 2;
  const std::size_t nickname_count = std::strtoull(in, &in, 10);
  const std::size_t message_count = std::strtoull(in, &in, 10);

  Set nicknames(2 * nickname_count);
  for (std::size_t i = 0; i < nickname_count; ++i) {
    const char* const name = ++in;
    while (in_word(*in)) ++in;
    nicknames.emplace(name, in);
  }
  ++in;

  Set seen;
  seen.reserve(message_count);
  std::string output;
  output.reserve(7 * message_count);
  for (std::size_t i = 0; i < message_count; ++i) {
    output += seen.insert(normalise(in, nicknames)).second ? "OSTAVI\n" : "BRISI\n";
  }
  std::fwrite(output.data(), 1, output.size(), stdout);
  std::fflush(stdout);
  ::_exit(0);  // Spares it the time to free its tables.
}
