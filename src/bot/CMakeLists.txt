unsaid_layer(bot
  SOURCES
    bot.cpp
    control_server.cpp
    control_socket.cpp
    council_file.cpp
    council_links.cpp
    json.cpp
    member_key.cpp
    reactor.cpp
    setup.cpp
    tls.cpp
    vitals.cpp
  PUBLIC unsaid::guard unsaid::http unsaid::io
  PRIVATE Boost::json OpenSSL::SSL)
