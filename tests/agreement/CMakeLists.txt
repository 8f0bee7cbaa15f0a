unsaid_test(agreement
  SOURCES counting_test.cpp liars_test.cpp member_test.cpp
  LINK Boost::json unsaid::agreement)
