#include "bot/council_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "config/value.h"
#include "io/descriptor.h"
#include "net/address.h"
#include "net/tls.h"
#include "text/input_error.h"
#include "text/printable.h"

namespace unsaid::bot {
namespace {

using config::Value;
using council::Key;
using council::Seat;
using text::InputError;

constexpr std::size_t file_limit = std::size_t{64} << 10;

Key read_key(const Value& value) {
  const std::string digits = value.text();
  Key key{};
  bool sound = digits.size() == 2 * key.size();
  for (std::size_t i = 0; sound && i < key.size(); ++i) {
    const char* const pair = &digits[2 * i];
    sound = std::from_chars(pair, pair + 2, key[i], 16).ptr == pair + 2;
  }
  if (!sound) value.refuse(text::quote(value.key()) + " takes 64 hexadecimal digits");
  return key;
}

Seat read_address(const Value& value) {
  std::optional<Seat> seat = parse_address(value.text());
  if (!seat) value.refuse("expected HOST:PORT, not " + text::quote(value.text()));
  return std::move(*seat);
}

void read_seat(const Value& table, std::vector<Seat>& seats) {
  std::optional<Seat> seat;
  std::optional<Key> key;
  table.read_table(std::to_array<config::Key>(
      {{"address", [&](const Value& value) { seat = read_address(value); }},
       {"public_key", [&](const Value& value) { key = read_key(value); }}}));
  if (!seat || !key) table.refuse("a member needs an 'address' and a 'public_key'");
  seat->public_key = *key;
  for (const Seat& other : seats) {
    if (other.public_key == *key) table.refuse("an earlier member has the same key");
    if (other.address() == seat->address()) table.refuse("an earlier member has the same address");
  }
  seats.push_back(std::move(*seat));
}

}  // namespace

std::optional<Seat> parse_address(std::string_view address) {
  const auto [host, port] = net::parse_authority(address);
  if (host.empty() || !port || *port == 0) return std::nullopt;
  return Seat{host, *port};
}

Membership read_council_file(const std::string& path) {
  council::Charter charter;
  std::optional<Key> secret_key;
  std::optional<Seat> listen;
  const auto keys = std::to_array<config::Key>({
      {"secret_key", [&](const Value& value) { secret_key = read_key(value); }},
      {"listen", [&](const Value& value) { listen = read_address(value); }},
      {"round_ms",
       [&](const Value& value) {
         charter.round = std::chrono::milliseconds(value.number(10, 60'000));
       }},
      {"member",
       [&](const Value& value) {
         value.each_in_list([&](const Value& table) { read_seat(table, charter.seats); });
       }},
  });
  Value::read_file(path, file_limit, [&](const Value& top) { top.read_table(keys); });
  if (!secret_key)
    throw InputError(path, "has no 'secret_key'; 'unsaid council' makes these files");
  try {
    council::check_size(charter.seats.size());
  } catch (const InputError& error) {
    throw InputError(path, error.what());
  }

  std::ranges::sort(charter.seats, {}, &Seat::public_key);
  const auto ours =
      std::ranges::find(charter.seats, net::public_key_of(*secret_key), &Seat::public_key);
  if (ours == charter.seats.end()) {
    throw InputError(path, "no member's 'public_key' belongs to the 'secret_key'");
  }
  charter.self = static_cast<council::Id>(ours - charter.seats.begin() + 1);
  return {charter, *secret_key, listen.value_or(*ours)};
}

std::string roster_entry(const Seat& seat) {
  return fmt::format("[[member]]\naddress = \"{}\"\npublic_key = \"{:02x}\"\n", seat.address(),
                     fmt::join(seat.public_key, ""));
}

void write_council_file(const std::string& path, const Key& secret_key,
                        std::span<const Seat> roster) {
  std::string content = fmt::format(
      "# For 'unsaid bot --council FILE'. Whoever has the secret key is this member.\n"
      "secret_key = \"{:02x}\"\n\n"
      "# All members must have the same round and the same keys below, in any order.\n"
      "round_ms = {}\n",
      fmt::join(secret_key, ""), council::Charter().round.count());
  for (const Seat& seat : roster) content += "\n" + roster_entry(seat);

  const io::Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw InputError(path, std::generic_category().message(errno));
  errno = ENOSPC;  // For a short write.
  if (::write(file.get(), content.data(), content.size()) != std::ssize(content) ||
      ::fsync(file.get()) != 0) {
    const int error = errno;
    ::unlink(path.c_str());
    throw std::system_error(error, std::generic_category(), path);
  }
}

}  // namespace unsaid::bot
