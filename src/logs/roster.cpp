#include "logs/roster.h"

#include <list>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

#include "r9k/keyed_hash.h"

namespace unsaid::logs {

struct Roster::Members {
  struct Member {
    std::string name;      ///< Canonical.
    std::string spelling;  ///< As in their last sign.
    std::uint64_t last_sign;
  };
  using Index =
      boost::unordered_flat_map<std::string_view, std::list<Member>::iterator, r9k::KeyedHash>;

  std::list<Member> by_last_sign;
  Index by_name;
  Index by_spelling;  ///< Spares nearly every line the work of folding its author's name.
};

Roster::Roster(r9k::Nicknames& nicknames)
    : nicknames_(nicknames), members_(std::make_unique<Members>()) {}

Roster::~Roster() = default;

void Roster::observe(const Entry& entry, const std::function<void()>& before_change) {
  ++line_;
  if (entry.kind == Entry::Kind::leave || entry.kind == Entry::Kind::rename) {
    leave(nicknames_.canonical(entry.nick, scratch_), before_change);
  }
  if (entry.kind == Entry::Kind::message || entry.kind == Entry::Kind::join)
    arrive(entry.nick, before_change);
  if (entry.kind == Entry::Kind::rename) arrive(entry.text, before_change);

  // A line is a sign of at most one person, so at most one expires.
  const auto& queue = members_->by_last_sign;
  if (!queue.empty() && line_ - queue.front().last_sign > patience)
    leave(queue.front().name, before_change);
}

void Roster::arrive(std::string_view nick, const std::function<void()>& before_change) {
  if (nick.empty()) return;
  auto& queue = members_->by_last_sign;
  const auto spelled = members_->by_spelling.find(nick);
  if (spelled == members_->by_spelling.end()) {
    learn_spelling(nick, before_change);
  } else {
    queue.splice(queue.end(), queue, spelled->second);
  }
  queue.back().last_sign = line_;
}

/// Leaves the member at the back of the queue.
void Roster::learn_spelling(std::string_view nick, const std::function<void()>& before_change) {
  const std::string_view name = nicknames_.canonical(nick, scratch_);
  auto& queue = members_->by_last_sign;
  if (const auto known = members_->by_name.find(name); known != members_->by_name.end()) {
    members_->by_spelling.erase(known->second->spelling);
    known->second->spelling = nick;
    queue.splice(queue.end(), queue, known->second);
  } else {
    Members::Member& member = queue.emplace_back();
    member.name += name;
    member.spelling += nick;
    members_->by_name.emplace(member.name, std::prev(queue.end()));
    before_change();
    nicknames_.names().add(name);
  }
  members_->by_spelling.emplace(queue.back().spelling, std::prev(queue.end()));
}

void Roster::leave(std::string_view canonical_nick, const std::function<void()>& before_change) {
  const auto known = members_->by_name.find(canonical_nick);
  if (known == members_->by_name.end()) return;
  const auto member = known->second;
  before_change();
  nicknames_.names().remove(member->name);
  members_->by_name.erase(known);
  members_->by_spelling.erase(member->spelling);
  members_->by_last_sign.erase(member);
}

}  // namespace unsaid::logs
