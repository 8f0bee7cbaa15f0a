#include "store/redis/node.h"

#include <algorithm>
#include <initializer_list>

#include <fmt/core.h>

#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::store::redis {
namespace {

using namespace std::chrono_literals;

/// A new connection to a silent server gets twice what its last greeting took, and this much more.
constexpr auto probe_margin = 50ms;

std::string refusal(const Reply& reply, bool of_login) {
  if (reply.text.starts_with("NOAUTH") || reply.text.find("unauthenticated") != std::string::npos) {
    return fmt::format("it wants a password; set {}, or add ?password_file=FILE to the URL",
                       password_variable);
  }
  if (reply.text.starts_with("WRONGPASS")) return "the password or the user is wrong";
  // What else a server says of a login might quote it.
  if (of_login && !reply.text.starts_with("ERR max number") && !reply.text.starts_with("DENIED")) {
    return "it refused the login; perhaps it has no password";
  }
  return shown_error(reply);
}

}  // namespace

std::string shown_error(const Reply& reply) {
  const std::string_view all = reply.text;
  return text::printable(
      all.substr(0, std::min({all.find(", with args"), all.find(" script: "), std::size_t{300}})));
}

bool Node::prepare(Clock::time_point deadline) {
  const bool stale_probe = !unanswered_.empty() && Clock::now() > dialled_ + silence_limit;
  if (!connection_ || stale_probe) dial();
  const bool probing = silent_;
  if (probing) deadline = std::min(deadline, dialled_ + 2 * greeting_time_ + probe_margin);
  while (connection_ && !unanswered_.empty()) {
    const std::optional<Reply> reply = connection_->receive(deadline);
    if (!reply) {
      note_no_reply();
      return false;
    }
    silent_ = false;
    const Step step = unanswered_.front();
    unanswered_.erase(unanswered_.begin());
    take_greeting(step, *reply);
    if (!probing) greeting_time_ = Clock::now() - dialled_;
  }
  return connection_ != nullptr;
}

void Node::dial() {
  connection_ = std::make_unique<Connection>(endpoint_);
  dialled_ = Clock::now();
  unanswered_.clear();
  const auto ask = [&](Step step, std::initializer_list<std::string_view> words) {
    connection_->queue(words);
    unanswered_.push_back(step);
  };
  if (!greeting_.user.empty()) {
    ask(Step::log_in, {"AUTH", greeting_.user, greeting_.password});
  } else if (!greeting_.password.empty()) {
    ask(Step::log_in, {"AUTH", greeting_.password});
  }
  if (greeting_.database != 0) ask(Step::select, {"SELECT", std::to_string(greeting_.database)});
  if (!greeting_.script.empty()) ask(Step::load_script, {"SCRIPT", "LOAD", greeting_.script});
  ask(Step::read_clock, {"TIME"});
}

void Node::take_greeting(Step step, const Reply& reply) {
  if (reply.is_error) {
    hang_up(refusal(reply, step == Step::log_in));
  } else if (step == Step::load_script) {
    script_id_ = reply.text;
  } else if (step == Step::read_clock && reply.parts.size() == 2) {
    const auto number = [&](std::size_t i) {
      return static_cast<std::uint32_t>(text::parse_unsigned(reply.parts[i].text).value_or(0));
    };
    clock_offset_ = std::chrono::seconds(number(0)) + std::chrono::microseconds(number(1)) -
                    Clock::now().time_since_epoch();
  }
}

void Node::queue(const std::vector<std::string>& words) {
  connection_->queue(std::vector<std::string_view>(words.begin(), words.end()));
}

void Node::queue_script(std::string_view key, const std::vector<std::string>& arguments,
                        Clock::time_point deadline) {
  const std::string limit = std::to_string((deadline.time_since_epoch() + clock_offset_) / 1ms);
  std::vector<std::string_view> words{"EVALSHA", script_id_, "1", key, limit};
  words.insert(words.end(), arguments.begin(), arguments.end());
  connection_->queue(words);
}

std::optional<Reply> Node::receive(Clock::time_point deadline) {
  if (!connection_) return std::nullopt;
  std::optional<Reply> reply = connection_->receive(deadline);
  if (reply) return reply;
  note_no_reply();
  connection_.reset();  // The reply may yet come, and must not be taken for another.
  return std::nullopt;
}

void Node::note_no_reply() {
  const std::string failure = connection_->failure();
  silent_ = failure.empty();
  if (silent_) {
    trouble_ = "it does not answer";
  } else {
    hang_up(failure);
  }
}

void Node::hang_up(std::string trouble) {
  trouble_ = std::move(trouble);
  connection_.reset();
}

}  // namespace unsaid::store::redis
