#include "agreement/counting.h"

namespace unsaid::agreement {

Counting::Counting(const Game& game) {
  if (game.bad_count() == 0 || game.good_listeners() == 0) return;

  std::uint32_t told_hat = 0;
  for (Id id = 2; id <= game.friends(); ++id) {
    if (!game.is_bad(id) && game.told(id) == Word::hat) ++told_hat;
  }
  // Either every good listener's hat reaches all the others, or each has only its own.
  const bool shared =
      hat_survives(game.good_listeners() - 1, game.bad_listeners(), game.bad_count() - 1);
  const auto winner = [&game](std::uint32_t hats) {
    return Tally{hats, game.friends() - 1 - hats}.winner();
  };
  after_cat_ = winner(shared ? told_hat : 0);
  after_hat_ = winner(shared ? told_hat : 1);
}

std::vector<Word> words_taken(const Scenario& scenario) {
  const Game game(scenario);
  const Counting counting(game);
  std::vector<Word> words;
  words.reserve(game.good_listeners());
  for (Id id = 2; id <= game.friends(); ++id) {
    if (!game.is_bad(id)) words.push_back(counting.taken(game.told(id)));
  }
  return words;
}

}  // namespace unsaid::agreement
