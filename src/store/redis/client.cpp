#include "store/redis/client.h"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "store/store.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::store::redis {
namespace {

using namespace std::chrono_literals;

/// Enough for a stale connection, a MOVED and an ASK. More attempts only follow a pause.
constexpr int prompt_attempts = 4;
constexpr auto pause = 50ms;

/// Whether time or a new connection may cure an error. LATE is the script's.
bool is_passing(std::string_view error) {
  const std::string_view code = text::take_word(error);
  return std::ranges::any_of(std::array{"BUSY", "CLUSTERDOWN", "LATE", "LOADING", "MASTERDOWN",
                                        "NOAUTH", "NOSCRIPT", "READONLY", "TRYAGAIN"},
                             [&](const char* passing) { return code == passing; });
}

}  // namespace

/// A request that has no answer yet.
struct Client::Errand {
  const Request* request;
  Reply* reply;  ///< Null once it is filled in.
  Slot slot;
  Node* asked = nullptr;  ///< Where an ASK has sent it, for one attempt.
  Node* tried = nullptr;
  std::string trouble;  ///< With `tried`. Empty after a redirect.
};

Client::Client(Address address, std::string_view script)
    : address_(std::move(address)), router_(address_, script) {
  if (address_.cluster && !router_.refresh(Clock::now() + patience_)) {
    fail(router_.owner(0).trouble());
  }
}

std::string Client::key(std::string_view name) const {
  return fmt::format("{}:{}", address_.prefix, name);
}

void Client::set_patience(Clock::duration patience) {
  // A round trip takes time even when there is nobody to wait for.
  patience_ = std::clamp<Clock::duration>(patience, 250ms, patience_limit);
}

std::vector<Reply> Client::run(std::span<const Request> requests) {
  std::vector<Reply> replies(requests.size());
  std::vector<Errand> errands;
  errands.reserve(requests.size());
  for (const Request& request : requests) {
    errands.push_back(
        {&request, &replies[errands.size()], request.slot.value_or(slot_of(request.key))});
  }

  const Clock::time_point deadline = Clock::now() + patience_;
  for (int attempts = 1;; ++attempts) {
    attempt(errands, std::min(deadline, Clock::now() + silence_limit));
    std::erase_if(errands, [](const Errand& errand) { return errand.reply == nullptr; });
    if (errands.empty()) return replies;

    const Errand& worst = *std::ranges::max_element(
        errands, {}, [](const Errand& errand) { return !errand.trouble.empty(); });
    if (!worth_retrying(worst, attempts, deadline)) give_up(worst);
    if (attempts >= prompt_attempts) std::this_thread::sleep_for(pause);
    if (Clock::now() >= deadline) give_up(worst);
  }
}

void Client::attempt(std::vector<Errand>& errands, Clock::time_point deadline) {
  for (Errand& errand : errands) {
    errand.tried = &node_for(errand);
    errand.trouble.clear();
  }
  // Nothing is sent unless all can be, so a call that is bound to fail records no line.
  for (Errand& errand : errands) {
    if (errand.tried->prepare(deadline)) continue;
    errand.trouble = errand.tried->trouble();
    return;
  }

  for (const Errand& errand : errands) {
    if (errand.asked != nullptr) errand.tried->queue({"ASKING"});
    if (errand.request->scripted) {
      errand.tried->queue_script(errand.request->key, errand.request->words, deadline);
    } else {
      errand.tried->queue(errand.request->words);
    }
  }
  for (const Errand& errand : errands) errand.tried->flush();

  // Every reply is read before any can throw, or the next call would get the rest.
  std::vector<std::optional<Reply>> replies;
  replies.reserve(errands.size());
  for (Errand& errand : errands) {
    if (std::exchange(errand.asked, nullptr) != nullptr) errand.tried->receive(deadline);
    replies.push_back(errand.tried->receive(deadline));
  }
  for (std::size_t i = 0; i < errands.size(); ++i) {
    if (std::optional<Reply>& reply = replies[i]) {
      take(errands[i], std::move(*reply));
    } else {
      errands[i].trouble = errands[i].tried->trouble();
    }
  }
}

void Client::take(Errand& errand, Reply reply) {
  Node& node = *errand.tried;
  if (!reply.is_error) {
    *std::exchange(errand.reply, nullptr) = std::move(reply);
    given_up_.erase(&node);
  } else if (const auto redirect = parse_redirect(reply.text, node.endpoint())) {
    if (!address_.cluster) fail("it is part of a cluster, so start its URL with redis+cluster://");
    Node& other = router_.node_at(redirect->to);
    if (redirect->lasting) {
      router_.assign(errand.slot, other);
    } else {
      errand.asked = &other;
    }
  } else if (is_passing(reply.text)) {
    errand.trouble = shown_error(reply);
    node.hang_up(errand.trouble);
  } else {
    fail(shown_error(reply));
  }
}

Node& Client::node_for(const Errand& errand) const {
  return errand.asked != nullptr ? *errand.asked : router_.owner(errand.slot);
}

bool Client::worth_retrying(const Errand& errand, int attempts, Clock::time_point deadline) {
  if (errand.trouble.empty()) return true;
  // Nothing takes a lone server's place, so it only gets new connections.
  if (!address_.cluster) return attempts < prompt_attempts && !errand.tried->is_silent();
  const bool is_up = router_.refresh(deadline);
  return (is_up || attempts == 1) && !given_up_.contains(&node_for(errand));
}

void Client::give_up(const Errand& errand) {
  given_up_.insert(errand.tried);
  const std::string cause = errand.trouble.empty() ? "too many redirects" : errand.trouble;
  if (!address_.cluster) fail(cause);
  fail(fmt::format("node {}: {}", text::printable(errand.tried->endpoint().name()), cause));
}

Reply Client::command(std::string name, const std::string& key,
                      std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {std::move(name), key});
  return std::move(run(std::array{Request{key, std::move(arguments)}}).front());
}

Reply Client::evaluate(std::string_view script, const std::string& key,
                       std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"EVAL", std::string(script), "1", key});
  return std::move(run(std::array{Request{key, std::move(arguments)}}).front());
}

void Client::fail(std::string_view cause) const {
  throw StoreError(fmt::format("{}: {}", address_.name(), cause));
}

}  // namespace unsaid::store::redis
