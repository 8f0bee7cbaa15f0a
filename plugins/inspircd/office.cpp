#include "plugin/office.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace unsaid::plugin {
namespace {

using namespace std::chrono_literals;
using Clock = irc::Instant::clock;

/// Errands that nobody waits for are gathered, since a large commit costs little more than a small.
constexpr auto gathering = 50ms;
constexpr auto retry_interval = 250ms;
constexpr auto tidying_interval = 1s;
constexpr auto long_lock = 3s;

/// Errands are not kept for ever, in case it is one of them that the store cannot do.
constexpr auto keeping = 1min;

}  // namespace

void Office::work() {
  std::unique_lock lock(mutex_);
  while (!closing_ || !queue_.empty() || !in_hand_.empty() || holds_lines()) {
    if (books_ && (closing_ || draining_) && !books_->pending().is_writing())
      books_->pending().release();
    const bool due = Clock::now() >= next_turn();
    if (due) take_turn(lock);
    if (books_ && books_->is_copying()) {
      lock.unlock();
      books_->copy_some();
      lock.lock();
    } else if (!due) {
      idle_ = in_hand_.empty() && !holds_lines();
      progressed_.notify_all();
      called_.wait_until(lock, next_turn());
      idle_ = false;
    }
  }
  lock.unlock();
  books_.reset();
  lock.lock();
  closed_ = true;
  progressed_.notify_all();
}

irc::Instant Office::next_turn() const {
  if (failure_) return rest_until_;
  if (!queue_.empty() && (awaited_ || closing_ || draining_)) return {};
  return std::min(queue_.empty() ? next_tidying_ : rest_until_,
                  books_ ? books_->next_write() : irc::never);
}

void Office::take_turn(std::unique_lock<std::mutex>& lock) {
  if (in_hand_.empty()) {
    in_hand_.swap(queue_);
  } else if (in_hand_.size() < queue_limit) {
    std::ranges::move(std::exchange(queue_, {}), std::back_inserter(in_hand_));
  }
  const bool closing = closing_;
  // A strike may follow an answer, and should not have to wait.
  const bool rests = !std::exchange(awaited_, false) && !in_hand_.empty();
  lock.unlock();

  std::optional<std::string> failure = attempt();
  const irc::Instant now = Clock::now();
  if (failure) give_up_answers(*failure);
  if (why_gone_) in_hand_.clear();
  const bool locked = books_ && books_->pending().locked_since() <= now - long_lock;
  keep_until_ = failure || (locked && closing) ? std::min(keep_until_, now + keeping) : irc::never;
  if (now >= keep_until_) {
    std::erase_if(in_hand_, [&](const Errand& each) {
      return closing || !std::holds_alternative<Configure>(each.kind);
    });
    if (books_) books_->pending() = {};
    keep_until_ = irc::never;
  }
  rest_until_ = now + (rests ? gathering : 0ms);
  if (failure) rest_until_ = now + retry_interval;

  lock.lock();
  failure_ = std::move(failure);
  locked_ = locked;
  gone_ = why_gone_.has_value();
  overflowed_ = overflowed_ && queue_.size() >= queue_limit / 2;
  if (books_) secret_ = books_->secret();
  progressed_.notify_all();
}

std::optional<std::string> Office::attempt() try {
  if (why_gone_) return why_gone_;
  if (!books_) books_.emplace(address_, rules_);
  if (!in_hand_.empty() || failure_) books_->carry_out(in_hand_);
  in_hand_.clear();
  books_->write_pending();
  if (Clock::now() >= next_tidying_) {
    next_tidying_ = Clock::now() + tidying_interval;
    if (books_->tidy(std::chrono::floor<Seconds>(std::chrono::system_clock::now()))) {
      next_tidying_ = Clock::now() + gathering;
    }
  }
  return std::nullopt;
} catch (const store::StoreGone& error) {
  // SQLite can open the new file only when no connection to the old one is left.
  books_.reset();
  why_gone_ = std::string(error.what()) + "; rehash to open the store anew";
  return why_gone_;
} catch (const std::exception& error) {
  return error.what();
}

void Office::give_up_answers(const std::string& failure) {
  for (Errand& errand : in_hand_) {
    if (auto* const question = std::get_if<Consult>(&errand.kind)) {
      question->finding.set_exception(std::make_exception_ptr(store::StoreError(failure)));
      errand.kind = Remember{};
    } else if (auto* const copy = std::get_if<Copy>(&errand.kind)) {
      copy->snapshot.set_value(nullptr);
    }
  }
  std::erase_if(in_hand_,
                [](const Errand& each) { return std::holds_alternative<Copy>(each.kind); });
}

void Office::post(Errand errand) {
  const bool awaited = std::holds_alternative<Consult>(errand.kind);
  std::unique_lock lock(mutex_);
  if (queue_.size() >= queue_limit && (std::holds_alternative<Remember>(errand.kind) ||
                                       std::holds_alternative<Strike>(errand.kind))) {
    overflowed_ = true;
    return;
  }
  queue_.push_back(std::move(errand));
  awaited_ = awaited_ || awaited;
  if (!awaited && queue_.size() > 1) return;
  lock.unlock();
  called_.notify_one();
}

std::optional<std::string> Office::trouble() const {
  const std::scoped_lock lock(mutex_);
  if (overflowed_ && !failure_) return "the store cannot keep up, so some lines are not remembered";
  return failure_;
}

bool Office::is_locked() const {
  const std::scoped_lock lock(mutex_);
  return locked_;
}

bool Office::is_gone() const {
  const std::scoped_lock lock(mutex_);
  return gone_;
}

std::optional<Secret> Office::await_secret(Duration limit) {
  std::unique_lock lock(mutex_);
  progressed_.wait_for(lock, limit, [this] { return secret_ || failure_; });
  return secret_;
}

bool Office::drain(Duration limit) {
  std::unique_lock lock(mutex_);
  draining_ = true;
  called_.notify_one();
  const bool done = progressed_.wait_for(lock, limit, [this] { return idle_ && queue_.empty(); });
  draining_ = false;
  return done;
}

bool Office::close(Duration limit) {
  std::unique_lock lock(mutex_);
  closing_ = true;
  called_.notify_one();
  return progressed_.wait_for(lock, limit, [this] { return closed_; });
}

}  // namespace unsaid::plugin
