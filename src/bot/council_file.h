// The file that seats a bot on a council. docs/council.md describes it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "council/charter.h"

namespace unsaid::bot {

struct Membership {
  council::Charter charter;
  council::Key secret_key{};
  council::Seat listen;  ///< Our own seat, unless the file names another address.
};

/// Reads "HOST:PORT" or "[IPV6]:PORT" into a seat with no key.
std::optional<council::Seat> parse_address(std::string_view address);

/// Throws text::InputError, which never repeats the secret key.
Membership read_council_file(const std::string& path);

/// The lines of a file that put one member on the roster.
std::string roster_entry(const council::Seat& seat);

/// Creates a file that only its owner can read. Throws text::InputError if there is one already.
void write_council_file(const std::string& path, const council::Key& secret_key,
                        std::span<const council::Seat> roster);

}  // namespace unsaid::bot
