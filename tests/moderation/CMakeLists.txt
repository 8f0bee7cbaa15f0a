unsaid_test(moderation SOURCES screen_test.cpp standing_test.cpp LINK unsaid::moderation)
