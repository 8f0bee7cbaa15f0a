#pragma once

#include <chrono>
#include <string>

#include "config/settings.h"

namespace unsaid::plugin {

struct Setup {
  static constexpr std::chrono::milliseconds usual_wait{100};
  static constexpr std::chrono::milliseconds longest_wait{60'000};

  /// Takes the values of the tag `<unsaid>`, each empty if it is not given, and reads the settings
  /// file. Throws text::InputError.
  static Setup read(const std::string& store, const std::string& config, const std::string& wait);

  std::string store;
  config::Settings settings;
  std::chrono::milliseconds wait = usual_wait;
};

}  // namespace unsaid::plugin
