#include "plugin/clerk.h"

#include <csignal>
#include <utility>

namespace unsaid::plugin {
namespace {

using Clock = irc::Instant::clock;

constexpr const char* too_slow = "the store is busy or slow, and did not answer in time";

}  // namespace

Clerk::Clerk(const std::string& address, Rules rules, std::chrono::milliseconds wait)
    : allowance_(wait) {
  if (store::kind_of_store(address) == store::StoreKind::memory) {
    fingerprinter_.emplace(memory_.emplace(address, rules).secret());
    return;
  }
  office_ = std::make_shared<Office>(address, rules);
  thread_ = std::thread([office = office_] {
    // Signals are for the server's own thread.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    office->work();
  });
}

Clerk::~Clerk() {
  if (!office_) return;
  if (office_->close(allowance_.longest())) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

const r9k::Fingerprinter& Clerk::fingerprinter() {
  if (fingerprinter_) return *fingerprinter_;
  // Only the first line waits.
  const std::optional<Secret> secret =
      office_->await_secret(std::exchange(has_waited_to_open_, true) ? Allowance::Duration::zero()
                                                                     : allowance_.longest());
  if (!secret) throw store::StoreError(trouble().value_or(too_slow));
  return fingerprinter_.emplace(*secret);
}

Finding Clerk::consult(const std::shared_ptr<const Terms>& channel, const Line& line,
                       const std::string& person, bool in_bulk) {
  if (const std::optional<std::string> reason = trouble()) {
    post({channel, line, Remember{}, in_bulk});
    throw store::StoreError(*reason);
  }
  Consult question{person};
  std::future<Finding> finding = question.finding.get_future();
  post({channel, line, std::move(question), in_bulk});

  const irc::Instant start = Clock::now();
  const bool answered = finding.wait_for(allowance_.available(start)) == std::future_status::ready;
  allowance_.spend(Clock::now() - start);
  if (answered) return finding.get();
  overdue_ = std::move(finding);
  throw store::StoreError(too_slow);
}

void Clerk::post(Errand errand) {
  if (!memory_) {
    office_->post(std::move(errand));
    return;
  }
  memory_->carry_out({&errand, 1});
  while (memory_->is_copying()) memory_->copy_some();
}

std::optional<std::string> Clerk::trouble() const {
  if (!office_) return std::nullopt;
  if (std::optional<std::string> reason = office_->trouble()) return reason;
  // There is no point in waiting behind a question that is still open.
  if (overdue_.valid() && overdue_.wait_for(Seconds(0)) != std::future_status::ready) {
    return too_slow;
  }
  return std::nullopt;
}

}  // namespace unsaid::plugin
