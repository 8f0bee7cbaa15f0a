unsaid_test(net SOURCES address_test.cpp LINK unsaid::net)
