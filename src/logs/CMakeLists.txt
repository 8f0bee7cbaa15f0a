unsaid_layer(logs
  SOURCES
    clock.cpp
    detect.cpp
    irc_format.cpp
    parser.cpp
    roster.cpp
  PUBLIC unsaid::r9k
  PRIVATE Boost::headers)
