#include "bot/setup.h"

#include <algorithm>

#include <fmt/core.h>

#include "io/secret.h"
#include "net/address.h"
#include "text/input_error.h"
#include "text/lines.h"
#include "text/printable.h"

namespace unsaid::bot {
namespace {

using text::InputError;

constexpr std::size_t password_limit = 400;

std::string read_password(const std::optional<std::string>& file, const char* variable) {
  std::string password = io::read_secret(file, variable);
  password.erase(password.find_last_not_of("\r\n") + 1);
  if (file && password.empty()) throw InputError(*file, "is empty");
  if (password.size() > password_limit ||
      password.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
    throw InputError(file.value_or(variable), "expected a password: one line of at most 400 bytes");
  }
  return password;
}

irc::Login login_of(const config::BotSettings& settings, const irc::Url& url) {
  if (!settings.nick) throw InputError("name the bot with --nick");
  if (!irc::is_nickname(*settings.nick)) {
    throw InputError(text::quote(*settings.nick) + " is not a valid nickname");
  }
  irc::Login login{
      .nick = *settings.nick,
      .server_password = read_password(settings.server_password_file, "UNSAID_SERVER_PASSWORD"),
      .sasl_user = settings.sasl_user.value_or(*settings.nick),
      .sasl_password = read_password(settings.sasl_password_file, "UNSAID_SASL_PASSWORD")};
  if (!login.sasl_password.empty()) {
    login.sasl = irc::Sasl::plain;
  } else if (settings.cert_file) {
    login.sasl = irc::Sasl::external;
  } else if (settings.sasl_user) {
    throw InputError("--sasl-user needs --sasl-password-file, or UNSAID_SASL_PASSWORD");
  }
  if (!url.tls && (settings.cert_file || settings.ca_file)) {
    throw InputError("--cert-file and --ca-file need a URL that starts with ircs://");
  }
  return login;
}

std::vector<irc::WantedChannel> channels_of(const config::BotSettings& settings,
                                            const irc::Url& url) {
  if (url.channels.empty() || url.channels.size() > channel_limit) {
    throw InputError(fmt::format("the URL must name 1 to {} channels, as in 'irc://HOST/#one,#two'",
                                 channel_limit));
  }
  std::vector<irc::WantedChannel> channels;
  const auto find = [&](std::string_view name) {
    return std::ranges::find_if(channels, [&](const irc::WantedChannel& channel) {
      return irc::same_name(channel.name, name, irc::CaseMapping::rfc1459);
    });
  };
  for (const std::string& name : url.channels) {
    if (find(name) != channels.end()) throw InputError("the URL names " + name + " twice");
    channels.push_back({name});
  }

  constexpr const char* variable = "UNSAID_CHANNEL_KEYS";
  const std::string keys = io::read_secret(settings.keys_file, variable);
  if (settings.keys_file && keys.empty()) throw InputError(*settings.keys_file, "is empty");
  for (std::string_view rest = keys; !text::trim(rest).empty();) {
    const std::string_view name = text::take_word(rest);
    const std::string_view key = text::take_word(rest);
    if (!irc::is_channel_name(name) || key.empty()) {
      throw InputError(settings.keys_file.value_or(variable), "expected pairs such as: #room KEY");
    }
    if (const auto channel = find(name); channel != channels.end()) channel->key = key;
  }
  return channels;
}

void refuse_secrets_in_clear(const irc::ClientSettings& client, const irc::Url& url) {
  if (url.tls || net::is_loopback(url.host)) return;
  const auto refuse = [&](std::string_view secret) {
    throw InputError(
        fmt::format("irc:// would send {} to {} unencrypted; use ircs:// and the server's TLS "
                    "port, usually 6697",
                    secret, text::quote(url.host)));
  };
  if (!client.login.sasl_password.empty()) refuse("the SASL password");
  if (!client.login.server_password.empty()) refuse("the server password");
  for (const irc::WantedChannel& channel : client.channels) {
    if (!channel.key.empty()) refuse("the key of " + channel.name);
  }
}

config::Settings reloadable(config::Settings fresh, const config::Settings& running) {
  std::optional<std::string_view> fixed = fresh.bot.difference_from(running.bot);
  if (fresh.store != running.store) fixed = "store";
  if (fresh.rules != running.rules) fixed = "rules";
  if (fixed) throw InputError(fmt::format("a change of '{}' needs a restart", *fixed));
  return fresh;
}

}  // namespace

Setup prepare(const std::function<config::Settings()>& read_settings) {
  const config::Settings settings = read_settings();
  const config::BotSettings& bot = settings.bot;
  if (!bot.url) throw InputError("name a server and a channel, as in 'ircs://HOST:6697/#room'");
  Setup setup{irc::parse_url(*bot.url)};
  setup.guard = {.server = setup.url.authority(),
                 .client = {login_of(bot, setup.url),
                            channels_of(bot, setup.url),
                            {bot.burst, bot.commands_per_second}},
                 .settings = settings,
                 .reread = [=] { return reloadable(read_settings(), settings); }};
  refuse_secrets_in_clear(setup.guard.client, setup.url);
  if (setup.url.tls) setup.tls.emplace(bot.ca_file, bot.cert_file);
  if (bot.metrics) setup.metrics.emplace(*bot.metrics, http::read_token(bot.token_file));
  if (bot.council_file) {
    if (bot.dry_run) throw InputError("a dry run cannot sit on a council: its votes would count");
    setup.membership = read_council_file(*bot.council_file);
    setup.guard.charter = setup.membership->charter;
    setup.guard.client.needs_ids = true;
  }
  return setup;
}

}  // namespace unsaid::bot
