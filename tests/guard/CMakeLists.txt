unsaid_test(guard
  SOURCES commands_test.cpp council_test.cpp hall.cpp judging_test.cpp mutes_test.cpp stage.cpp
  LINK irc_test_support unsaid::guard)
