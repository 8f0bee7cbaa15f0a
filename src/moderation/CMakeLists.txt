unsaid_layer(moderation
  SOURCES
    exempt_list.cpp
    flood_watch.cpp
    members.cpp
    person.cpp
    policy.cpp
    screen.cpp
    standing.cpp
  PUBLIC unsaid::r9k
  PRIVATE Boost::headers unsaid::irc)
