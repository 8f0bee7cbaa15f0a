unsaid_test(config SOURCES settings_test.cpp LINK unsaid::config)
