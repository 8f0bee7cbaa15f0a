add_library(http_test_support STATIC client.cpp)
unsaid_configure(http_test_support)
target_link_libraries(http_test_support PUBLIC irc_test_support)

unsaid_test(http_transport THREADED
  SOURCES monitor_test.cpp session_test.cpp
  LINK http_test_support unsaid::http)
