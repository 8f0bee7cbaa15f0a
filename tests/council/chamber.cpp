#include "chamber.h"

#include <algorithm>
#include <iterator>

namespace unsaid::council {
namespace {

template <class T>
void append(std::vector<T>& all, std::vector<T>& more) {
  std::ranges::move(more, std::back_inserter(all));
}

}  // namespace

Chamber::Chamber(Id size, unsigned seed) : random_(seed) {
  for (Id id = 1; id <= size; ++id) {
    charter_.seats.push_back({"host", static_cast<std::uint16_t>(id)});
  }
  for (const Id id : charter_.members()) start(id);
  pass(std::chrono::seconds(5));
}

irc::Date Chamber::date() const {
  return std::chrono::sys_days(std::chrono::year(2030) / 1 / 1) +
         std::chrono::floor<Millis>(now_.time_since_epoch());
}

Motion Chamber::say(const Subject& subject, const MemberSet& hats) {
  // IDs are in no order, as on a real server.
  Motion motion{.subject = subject,
                .said = {.id = std::to_string(roll(999)) + "~" + std::to_string(++lines_),
                         .server_time = date()}};
  for (const Id id : charter_.members()) {
    last_seen_[id] = std::max(last_seen_[id], now_ + Millis(400 * roll(2) / 2));
    agenda_.emplace(last_seen_[id], [this, id, motion, hat = hats[id]]() mutable {
      if (!member(id).assembly) return;
      motion.seen = now_;
      if (hat) motion.reason = moderation::Reason::repeat;
      (*this)[id].witness(motion, now_);
      step(id);
    });
  }
  return motion;
}

void Chamber::send(Id from, Id to, std::string bytes) {
  Instant& arrival = link_free_[from][to];
  arrival = std::max(arrival, now_ + Millis(roll(3) == 0 ? 550 : roll(550)));
  agenda_.emplace(arrival, [this, from, to, bytes = std::move(bytes)] {
    if (!member(to).assembly) return;
    (*this)[to].receive(from, bytes, now_);
    step(to);
  });
}

void Chamber::after(Millis delay, std::function<void()> action) {
  agenda_.emplace(now_ + delay, std::move(action));
}

// Members are woken only at the deadlines that they name, so one that is missing shows.
void Chamber::pass(Millis time) {
  const Instant end = now_ + time;
  for (const Id id : charter_.members()) step(id);
  while (true) {
    Instant next = agenda_.empty() ? irc::never : agenda_.begin()->first;
    Id due = 0;
    for (const Id id : charter_.members()) {
      if (!member(id).assembly || (*this)[id].next_deadline() >= next) continue;
      next = (*this)[id].next_deadline();
      due = id;
    }
    if (next > end) break;
    now_ = std::max(now_, next);
    if (due != 0) {
      step(due);
    } else {
      agenda_.extract(agenda_.begin()).mapped()();
    }
  }
  now_ = end;
}

void Chamber::stop(Id id) {
  member(id).assembly.reset();
  for (const Id other : charter_.members()) {
    if (member(other).assembly) (*this)[other].link_closed(id, "stopped", now_);
  }
}

void Chamber::start(Id id) {
  Charter own = charter_;
  own.self = id;
  Member& starting = member(id);
  starting.assembly = std::make_unique<Assembly>(
      own, starting.terms, *starting.ledger, Secret{static_cast<std::uint8_t>(id)},
      [&starting](const Subject& subject, Instant /*now*/) {
        return subject == bob ? starting.mutes : std::vector<RunningMute>();
      });
  for (const Id other : charter_.members()) {
    if (other == id || !member(other).assembly) continue;
    (*this)[other].link_opened(id, now_);
    (*this)[id].link_opened(other, now_);
  }
}

void Chamber::step(Id id) {
  Member& acting = member(id);
  if (!acting.assembly) return;
  Assembly& assembly = *acting.assembly;
  assembly.tick(now_);
  assembly.record().save(*acting.ledger);
  assembly.record().saved();

  Business business = assembly.take_business();
  append(acting.done.rulings, business.rulings);
  append(acting.done.pardons, business.pardons);
  append(acting.done.running, business.running);
  append(acting.done.proofs, business.proofs);
  append(acting.done.log, business.log);

  Mail mail = assembly.take_mail();
  for (const Id to : charter_.members()) {
    if (mail.bytes[to].empty()) continue;
    if (acting.traitor) {
      FrameReader().read(mail.bytes[to],
                         [&](Frame frame) { acting.traitor(to, std::move(frame)); });
    } else {
      send(id, to, std::move(mail.bytes[to]));
    }
  }
}

MemberSet set_of(std::initializer_list<Id> members) {
  MemberSet set;
  for (const Id id : members) set.set(id);
  return set;
}

}  // namespace unsaid::council
