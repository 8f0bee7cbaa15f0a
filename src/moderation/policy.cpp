#include "moderation/policy.h"

namespace unsaid::moderation {

Policy Policy::of(Preset preset) {
  if (preset == Preset::gentle) return {.strike_on = Offence::flood, .first_mute = Seconds(30)};
  return {};
}

}  // namespace unsaid::moderation
