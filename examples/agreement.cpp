// Three members agree on the leader's word while the fourth says nothing.

#include <iostream>

#include <unsaid/agreement.h>

int main() {
  using namespace unsaid::agreement;

  Member::Time now;
  std::vector<Member> running;
  for (Id id = 1; id <= 3; ++id) {
    running.emplace_back(Setup{.members = 4, .tolerated = 1, .self = id, .word = Word::hat});
    running.back().start(now);
  }

  const Member& third = running[2];
  while (!third.decision()) {
    for (Id id = 1; id <= 3; ++id) {
      while (const std::optional<Message> message = running[id - 1].next_message()) {
        if (message->to != 4) running[message->to - 1].receive(id, *message, now);
      }
    }
    now = third.deadline().value_or(now);  // A real program would wait for it.
    for (Member& member : running) member.advance(now);
  }

  std::cout << "member 3 takes " << (third.decision() == Word::hat ? "hat" : "cat") << '\n';
  for (const Fault& fault : third.faults()) std::cout << "member " << fault.member << " failed\n";
}
