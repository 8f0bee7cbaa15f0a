#include <iostream>

#include <unsaid/r9k.h>

int main() {
  unsaid::Judge judge(unsaid::Rules::chat, unsaid::random_secret());
  judge.add_nickname("ana");
  for (const char* line : {"try a reboot", "ana: TRY A REBOOT!!!"}) {
    std::cout << (judge.judge(line) == unsaid::Verdict::keep ? "keep\n" : "block\n");
  }
}
