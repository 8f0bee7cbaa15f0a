find_package(SQLite3 REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET GLOBAL hiredis)

# An executable with the property UNSAID_STATIC gets the static hiredis, where there is one.
find_library(hiredis_archive libhiredis.a HINTS ${hiredis_LIBRARY_DIRS})
if(hiredis_archive)
  set_property(TARGET PkgConfig::hiredis PROPERTY INTERFACE_LINK_LIBRARIES
    "$<IF:$<BOOL:$<TARGET_PROPERTY:UNSAID_STATIC>>,${hiredis_archive},${hiredis_LINK_LIBRARIES}>")
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS redis/channel.lua)
file(READ redis/channel.lua channel_script)
configure_file(redis/channel_script.h.in channel_script.h @ONLY)

unsaid_layer(store
  SOURCES
    address.cpp
    bulk_loader.cpp
    database.cpp
    expiring_history.cpp
    file_watch.cpp
    local_desk.cpp
    memory_histories.cpp
    memory_ledger.cpp
    memory_receipts.cpp
    memory_store.cpp
    redis/address.cpp
    redis/channel_scan.cpp
    redis/channels.cpp
    redis/check.cpp
    redis/client.cpp
    redis/connection.cpp
    redis/desk.cpp
    redis/encoding.cpp
    redis/header.cpp
    redis/history.cpp
    redis/lease.cpp
    redis/ledger.cpp
    redis/node.cpp
    redis/router.cpp
    redis/slots.cpp
    redis/store.cpp
    redis/sweeper.cpp
    redis/upgrade.cpp
    retention.cpp
    sqlite_file.cpp
    sqlite_history.cpp
    sqlite_ledger.cpp
    sqlite_receipts.cpp
    sqlite_schema.cpp
    sqlite_snapshot.cpp
    sqlite_store.cpp
    sqlite_sweeper.cpp
    store.cpp
  PUBLIC unsaid::moderation unsaid::net
  PRIVATE Boost::headers PkgConfig::hiredis SQLite::SQLite3 unsaid::io)
target_include_directories(unsaid_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
