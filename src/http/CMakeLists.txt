find_package(OpenSSL 3 REQUIRED)

unsaid_layer(http
  SOURCES
    access.cpp
    message.cpp
    metrics.cpp
    monitor.cpp
    request_reader.cpp
    server.cpp
    session.cpp
    traffic.cpp
  PUBLIC unsaid::config unsaid::store
  PRIVATE Boost::json OpenSSL::Crypto Threads::Threads unsaid::io)
