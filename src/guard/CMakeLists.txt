unsaid_layer(guard
  SOURCES
    aim.cpp
    channel_commands.cpp
    commands.cpp
    completer.cpp
    examiner.cpp
    guard.cpp
    members.cpp
    mute_book.cpp
    people_commands.cpp
    reply.cpp
    room.cpp
    status_commands.cpp
    warden.cpp
  PUBLIC unsaid::completion unsaid::config unsaid::irc unsaid::store)
