unsaid_test(text SOURCES text_test.cpp LINK unsaid::text)
