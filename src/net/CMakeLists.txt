# Debian's archive of Boost.URL is for executables only, so a module gets the shared library.
find_library(shared_boost_url libboost_url.so REQUIRED)

unsaid_layer(net SOURCES address.cpp PRIVATE Boost::headers unsaid::text)
target_link_libraries(unsaid_net INTERFACE
  "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>,${shared_boost_url},Boost::url>")
