#include "text/input_error.h"

#include <fmt/core.h>

namespace unsaid::text {

InputError::InputError(std::string_view source, std::string_view cause)
    : std::runtime_error(fmt::format("{}: {}", source, cause)) {}

InputError::InputError(std::string_view source, std::uint64_t line, std::string_view cause)
    : std::runtime_error(fmt::format("{}: line {}: {}", source, line, cause)) {}

}  // namespace unsaid::text
