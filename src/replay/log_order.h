#pragma once

#include <span>
#include <string>

#include "config/settings.h"
#include "io/paths.h"

namespace unsaid::replay {

/// The logs that `arguments` stand for, as io::list_inputs finds them, with each folder's oldest
/// first. A log's time is the date in its first lines or its path, or else when it last changed.
io::InputFiles list_logs(std::span<const std::string> arguments, const config::Settings& settings);

}  // namespace unsaid::replay
