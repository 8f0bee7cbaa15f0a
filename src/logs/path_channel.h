#pragma once

#include <string_view>

namespace unsaid::logs {

/// The channel that a log's path names, as IRC clients do in "#chan/2006-12-20.log",
/// "irc.libera.#chan.weechatlog" and "#chan_20061220.log.gz". Empty if it names none.
std::string_view channel_in_path(std::string_view path);

}  // namespace unsaid::logs
