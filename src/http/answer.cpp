#include "http/answer.h"

#include <fmt/core.h>

#include "store/store.h"
#include "text/lines.h"

namespace unsaid::http {
namespace {

constexpr text::Names<moderation::Sanction::Kind, 3> sanction_names{{"none", "warning", "mute"}};

}  // namespace

// Boost.JSON takes 270 ns for this instead of 40, which adds a seventh to a line of a batch.
void append_json(std::string& out, const Answer& answer) {
  out.append(R"({"verdict":")").append(answer.verdict_name());
  out.append(R"(","reason":")").append(answer.reason_name());
  out.append(R"(","sanction":")").append(sanction_names[answer.sanction]);
  out.append(R"(","strikes":)").append(std::to_string(answer.strikes));
  out.append(R"(,"mute_seconds":)").append(std::to_string(answer.mute_left.count())).append("}");
}

std::string to_receipt(const Answer& answer) {
  return fmt::format("{} {} {} {}", answer.reason_name(), sanction_names[answer.sanction],
                     answer.strikes, answer.mute_left.count());
}

Answer from_receipt(std::string_view receipt) {
  const std::string_view reason_name = text::take_word(receipt);
  const auto reason = moderation::reason_names.find(reason_name);
  const auto sanction = sanction_names.find(text::take_word(receipt));
  const auto strikes = text::parse_unsigned(text::take_word(receipt));
  const auto mute_left = text::parse_unsigned(text::take_word(receipt));
  if ((!reason && reason_name != "muted") || !sanction || !strikes || !mute_left) {
    throw store::StoreError("the store is damaged: a receipt is malformed");
  }
  return {reason, *sanction, static_cast<std::uint32_t>(*strikes), Seconds(*mute_left)};
}

}  // namespace unsaid::http
