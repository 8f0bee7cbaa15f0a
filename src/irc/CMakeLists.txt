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
  PUBLIC unsaid::net unsaid::text
  PRIVATE OpenSSL::Crypto)
# The module links none of these, and so does not load OpenSSL.
set_source_files_properties(client.cpp registration.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
