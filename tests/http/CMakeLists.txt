find_package(yaml-cpp REQUIRED)

add_library(http_test_support STATIC client.cpp running_server.cpp service.cpp)
unsaid_configure(http_test_support)
target_link_libraries(http_test_support PUBLIC Boost::json GTest::gtest irc_test_support unsaid::http)

# These have threads of the product's in the test's own process.
unsaid_test(http_threads THREADED
  SOURCES judging_test.cpp monitor_test.cpp
  LINK http_test_support)
unsaid_test(http
  SOURCES openapi_test.cpp redis_test.cpp routes_test.cpp serve_test.cpp session_test.cpp
    socket_owners_test.cpp every_store_test.cpp
  LINK http_test_support redis_test_support yaml-cpp)
add_dependencies(http_test unsaid)
