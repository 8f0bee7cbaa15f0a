unsaid_test(store TOGETHER */cluster
  SOURCES file_test.cpp store_test.cpp
  LINK redis_test_support unsaid::store)
