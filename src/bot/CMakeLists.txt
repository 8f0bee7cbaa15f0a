unsaid_layer(bot
  SOURCES
    bot.cpp
    control_server.cpp
    control_socket.cpp
    council_file.cpp
    council_links.cpp
    json.cpp
    setup.cpp
    vitals.cpp
  PUBLIC unsaid::guard unsaid::http unsaid::io unsaid::net
  PRIVATE Boost::json)
