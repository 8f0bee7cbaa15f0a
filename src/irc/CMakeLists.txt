unsaid_layer(irc
  SOURCES
    client.cpp
    features.cpp
    joiner.cpp
    line_splitter.cpp
    message.cpp
    modes.cpp
    mute_syntax.cpp
    names.cpp
    outbox.cpp
    registration.cpp
    replay_filter.cpp
    roster.cpp
    url.cpp
  PUBLIC unsaid::net unsaid::text)
