#include "replay/channel.h"

#include <algorithm>

#include "io/chunk_reader.h"
#include "logs/nick_list.h"
#include "text/input_error.h"
#include "text/printable.h"
#include "text/windows_1252.h"

namespace unsaid::replay {

Channel::Channel(std::string key, const config::Settings& settings)
    : name(std::move(key)),
      screen(settings.rules, settings.policy_for(name)),
      nicknames(settings.rules) {
  for (const std::string& word : screen.policy().common_words) nicknames.add_common_word(word);
}

bool is_exempt_author(const moderation::Screen& screen, std::string_view author) {
  return !screen.policy().exempt.empty() && screen.is_exempt(text::to_utf8(author));
}

Channels::Channels(const config::Settings& settings) : settings_(settings) {
  if (!settings.nicks) return;
  const std::string names = io::read_all(*io::open_text(*settings.nicks), io::line_limit);
  given_.emplace(settings.rules);
  logs::for_each_nickname(names, [&](std::string_view name) {
    if (const std::optional<std::string> separator = r9k::hidden_separator_in(name)) {
      const auto line =
          1 + std::count(names.begin(), names.begin() + (name.data() - names.data()), '\n');
      throw text::InputError(*settings.nicks, static_cast<std::uint64_t>(line),
                             text::quote(name) + " has " + *separator +
                                 " in it. Separate the nicknames with ordinary spaces");
    }
    given_->add(name);
  });
}

Channel& Channels::find(std::string_view name, std::string_view file, std::uint64_t line) {
  if (last_ != nullptr && (settings_.channel || name == last_name_)) return *last_;
  const std::string key = config::channel_key(
      settings_.channel.value_or(std::string(name.empty() ? default_channel : name)));
  if (key.size() > config::channel_name_limit) {
    throw text::InputError(file, line,
                           "the channel's name is longer than the limit of " +
                               text::counted(config::channel_name_limit, "byte"));
  }
  if (channels_.size() == most_channels && !channels_.contains(key)) {
    throw text::InputError(file, line,
                           "past the limit of " + text::counted(most_channels, "channel"));
  }

  const auto [found, is_new] = channels_.try_emplace(key, key, settings_);
  Channel& channel = found->second;
  if (is_new && given_) channel.nicknames.share_names(*given_);
  if (is_new && !given_) channel.roster.emplace(channel.nicknames);
  last_name_ = name;
  last_ = &channel;
  return channel;
}

}  // namespace unsaid::replay
