unsaid_test(store SOURCES file_test.cpp store_test.cpp LINK unsaid::store)
