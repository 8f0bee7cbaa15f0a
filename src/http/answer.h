#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "moderation/screen.h"
#include "moderation/standing.h"

namespace unsaid::http {

/// What a client is told of one line.
struct Answer {
  /// Nothing means that the line was not judged, because its author is muted.
  std::optional<moderation::Reason> reason;

  moderation::Sanction::Kind sanction{};  ///< What this very line earned.
  std::uint32_t strikes = 0;
  Seconds mute_left{};

  Verdict verdict() const { return reason ? moderation::verdict_of(*reason) : Verdict::block; }
  std::string_view verdict_name() const { return verdict() == Verdict::keep ? "keep" : "block"; }
  std::string_view reason_name() const {
    return reason ? moderation::reason_names[*reason] : "muted";
  }
};

void append_json(std::string& out, const Answer& answer);

/// The answer as a receipt stores it, such as "repeat mute 1 4".
std::string to_receipt(const Answer& answer);

/// Throws store::StoreError if `to_receipt` did not write it.
Answer from_receipt(std::string_view receipt);

}  // namespace unsaid::http
