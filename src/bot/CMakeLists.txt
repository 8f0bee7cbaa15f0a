find_package(OpenSSL 3 REQUIRED)

unsaid_layer(bot
  SOURCES
    bot.cpp
    control_server.cpp
    control_socket.cpp
    json.cpp
    reactor.cpp
    setup.cpp
    tls.cpp
  PUBLIC unsaid::guard unsaid::io
  PRIVATE Boost::json OpenSSL::SSL)
