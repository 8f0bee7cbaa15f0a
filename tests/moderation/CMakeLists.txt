unsaid_test(moderation
  SOURCES exempt_list_test.cpp screen_test.cpp standing_test.cpp
  LINK unsaid::irc unsaid::moderation)
