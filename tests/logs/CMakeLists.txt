unsaid_test(logs SOURCES clock_test.cpp detect_test.cpp parser_test.cpp LINK unsaid::logs)
