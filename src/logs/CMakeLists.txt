unsaid_layer(logs
  SOURCES
    clock.cpp
    detect.cpp
    irc_format.cpp
    irssi_format.cpp
    jsonl_format.cpp
    nick_list.cpp
    parser.cpp
    path_channel.cpp
    resemblance.cpp
    roster.cpp
    speech.cpp
    stamps.cpp
    starred.cpp
    weechat_format.cpp
    znc_format.cpp
  PUBLIC unsaid::r9k
  PRIVATE Boost::headers Boost::json)
unsaid_inline_freely(unsaid_logs)
