// Completes nicknames while people come and go.

#include <iostream>

#include <unsaid/completion.h>

int main() {
  using namespace unsaid::completion;

  Dictionary nicknames(Case::ignore);
  nicknames.insert("mira", 1);
  nicknames.insert("Mirko", 2);

  InputLine line(nicknames);
  line.type("m");
  line.tab();
  std::cout << line.text() << " could be";
  for (const std::string& nickname : line.candidates(10)) std::cout << ' ' << nickname;

  nicknames.erase("mira");
  line.tab();
  std::cout << "\nnow " << line.text();
  std::cout << " is number " << line.enter().value_or(0) << '\n';
}
