unsaid_test(completion
  SOURCES cases_test.cpp input_line_test.cpp properties_test.cpp
  LINK Boost::json unsaid::completion)
