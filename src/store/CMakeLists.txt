find_package(SQLite3 REQUIRED)

unsaid_layer(store
  SOURCES
    bulk_loader.cpp
    database.cpp
    expiring_history.cpp
    memory_ledger.cpp
    memory_store.cpp
    sqlite_file.cpp
    sqlite_history.cpp
    sqlite_ledger.cpp
    sqlite_store.cpp
    store.cpp
  PUBLIC unsaid::moderation
  PRIVATE Boost::headers SQLite::SQLite3 unsaid::io)
