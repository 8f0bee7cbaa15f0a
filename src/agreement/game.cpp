#include "agreement/game.h"

#include <stdexcept>

#include <fmt/core.h>

#include "agreement/cost.h"
#include "agreement/word.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::agreement {

Game::Game(Id friends) {
  check_size(friends);
  bad_.resize(friends);
  told_.reserve(friends - 1);
}

Game::Game(const Scenario& scenario) : Game(scenario.members) {
  if (scenario.leader_says.size() != scenario.members - 1) {
    throw std::invalid_argument("the leader needs one word for each other member");
  }
  for (const Id id : scenario.bad) add_bad(id);
  for (const Word word : scenario.leader_says) add_word(word);
}

void Game::add_bad(std::uint64_t id) {
  if (id < 1 || id > friends()) refuse_id(std::to_string(id));
  if (bad_[id - 1]) throw std::invalid_argument(fmt::format("ID {} is repeated", id));
  bad_[id - 1] = true;
  ++bad_count_;
}

void Game::add_word(Word word) {
  if (!is_bad(leader) && !told_.empty() && word != told_.front()) {
    throw std::invalid_argument(
        fmt::format("a good leader says one word, but this one says {} to friend 2 and {} to "
                    "friend {}",
                    name_of(told_.front()), name_of(word), told_.size() + 2));
  }
  told_.push_back(word);
}

void Game::read_bad(std::string_view id) {
  const std::optional<std::uint64_t> number = text::parse_unsigned(id);
  if (!number) refuse_id(id);
  add_bad(*number);
}

void Game::read_word(std::string_view word) {
  if (word != "cat" && word != "hat") {
    throw std::invalid_argument("expected cat or hat, not " + text::quote(word));
  }
  add_word(word == "hat" ? Word::hat : Word::cat);
}

void Game::refuse_id(std::string_view id) const {
  throw std::invalid_argument(fmt::format("expected an ID from 1 to {}, not {}",
                                          text::with_commas(friends()), text::quote(id)));
}

}  // namespace unsaid::agreement
