#pragma once

#include <string>
#include <string_view>

#include "support/irc_server.h"
#include "support/irc_user.h"

namespace unsaid::test {

/// A real InspIRCd that has loaded m_unsaid.so. Its first mute is an hour, and it waits for the
/// store for as long as a loaded machine can need.
class RunningModule {
 public:
  /// `tags` go into the server's settings. `store` is by default a new file.
  explicit RunningModule(const std::string& tags = "", const std::string& store = "");

  IrcServer& server() { return server_; }
  std::uint16_t port() const { return server_.port(); }
  const std::string& store() const { return store_; }

  // These take effect at the next rehash.
  void write_settings(std::string_view toml) const;
  void write_tag(std::string_view store, std::string_view wait = "60000ms") const;

 private:
  IrcServer::Options prepare(const std::string& tags) const;

  Scratch folder_;
  std::string store_;
  IrcServer server_;
};

/// Makes an oper who gets the server's announcements, with no exemption.
void become_oper(IrcUser& user);

/// Has an oper rehash the server, and waits until that is done.
void rehash(IrcUser& oper);

/// Says a line in #room, and returns the text of the 404, or nothing if there is none.
std::string refusal(IrcUser& user, std::string_view text,
                    std::string_view command = "PRIVMSG #room");

inline constexpr std::string_view repeat = "That line has been said before. You are muted for 1h.";

inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace unsaid::test
