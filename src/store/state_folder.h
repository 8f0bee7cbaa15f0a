#pragma once

#include <optional>
#include <string>

namespace unsaid::store {

/// unsaid's XDG state folder, which this creates. Nothing if the user has no home.
std::optional<std::string> state_folder();

}  // namespace unsaid::store
