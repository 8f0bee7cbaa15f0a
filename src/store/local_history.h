#pragma once

#include <cstdint>

#include "store/store.h"

namespace unsaid::store {

/// A history in memory or in SQLite, with what the local desk needs to tell an edit from a repeat.
/// A form's message goes when the form is forgotten or expires.
class LocalHistory : public ChannelHistory {
 public:
  /// The Submission::message that a form came with. 0 if none, or if the form is not known `now`.
  virtual std::uint64_t message_of(Fingerprint form, Time now) = 0;

  /// For a form that has just been recorded.
  virtual void set_message(Fingerprint form, std::uint64_t message) = 0;
};

}  // namespace unsaid::store
