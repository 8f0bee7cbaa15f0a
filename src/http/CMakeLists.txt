unsaid_layer(http
  SOURCES
    access.cpp
    answer.cpp
    channels.cpp
    examiner.cpp
    fields.cpp
    judging.cpp
    mentions.cpp
    message.cpp
    metrics.cpp
    moderator.cpp
    monitor.cpp
    request_reader.cpp
    routes.cpp
    serve.cpp
    server.cpp
    session.cpp
    socket_owners.cpp
    store_watch.cpp
    traffic.cpp
  PUBLIC unsaid::config unsaid::store
  PRIVATE Boost::json OpenSSL::Crypto Threads::Threads unsaid::io unsaid::net)
