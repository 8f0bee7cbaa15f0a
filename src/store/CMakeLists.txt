find_package(SQLite3 REQUIRED)

unsaid_layer(store
  SOURCES
    bulk_loader.cpp
    database.cpp
    expiring_history.cpp
    local_desk.cpp
    memory_histories.cpp
    memory_ledger.cpp
    memory_receipts.cpp
    memory_store.cpp
    sqlite_file.cpp
    sqlite_history.cpp
    sqlite_ledger.cpp
    sqlite_receipts.cpp
    sqlite_store.cpp
    store.cpp
  PUBLIC unsaid::moderation
  PRIVATE Boost::headers SQLite::SQLite3 unsaid::io)
