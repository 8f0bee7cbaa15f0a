// Prints "block mira hat", a word from each engine.

#include <iostream>

#include <unsaid/agreement.h>
#include <unsaid/completion.h>
#include <unsaid/r9k.h>

int main() {
  using namespace unsaid;

  Judge judge(Rules::chat, random_secret());
  judge.judge("Ça va?");
  std::cout << (judge.judge("ÇA VA") == Verdict::block ? "block " : "keep ");

  completion::Dictionary names;
  names.insert("mira");
  completion::InputLine line(names);
  line.tab();
  std::cout << line.text();

  constexpr auto hat = agreement::Word::hat;
  const auto taken = agreement::words_taken({4, {4}, {hat, hat, hat}});
  std::cout << (taken.front() == hat ? " hat\n" : " cat\n");
}
