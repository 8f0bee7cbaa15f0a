#include "replay/edits.h"

#include <bit>
#include <cstdint>

#include <boost/unordered/unordered_flat_map.hpp>

#include "r9k/keyed_hash.h"

namespace unsaid::replay {

struct Edits::Tables {
  using Verdicts = boost::unordered_flat_map<std::uint64_t, Verdict>;

  std::optional<Verdict> find(std::uint64_t key) const {
    for (const Verdicts* table : {&newer, &older}) {
      if (const auto found = table->find(key); found != table->end()) return found->second;
    }
    return std::nullopt;
  }

  r9k::KeyedHash hash;
  Verdicts newer;
  Verdicts older;
  std::size_t noted = 0;  ///< Since `newer` was empty.
};

Edits::Edits() : tables_(std::make_unique<Tables>()) {}
Edits::~Edits() = default;

std::optional<Verdict> Edits::note(const MessageId& message, const Line& line, Verdict verdict) {
  Tables& tables = *tables_;
  if (++tables.noted > reach) {
    tables.older.swap(tables.newer);
    tables.newer.clear();
    tables.noted = 1;
  }
  // The rotations keep an author from cancelling an id of the same spelling.
  const std::uint64_t salt = tables.hash(message.channel) ^
                             std::rotl(tables.hash(message.author), 21) ^
                             std::rotl(tables.hash(message.id), 42);
  const std::uint64_t as_said = salt ^ line.as_said.low;
  const std::uint64_t without_nicknames = salt ^ line.without_nicknames.low;

  std::optional<Verdict> earlier;
  if (verdict == Verdict::block) {
    earlier = tables.find(as_said);
    if (!earlier && without_nicknames != as_said) earlier = tables.find(without_nicknames);
  }
  tables.newer[as_said] = earlier.value_or(verdict);
  if (without_nicknames != as_said) tables.newer[without_nicknames] = earlier.value_or(verdict);
  return earlier;
}

}  // namespace unsaid::replay
