# Each stated limit, at its figure and one past it.
unsaid_test(limits
  SOURCES commands_test.cpp irc_test.cpp services_test.cpp ../guard/stage.cpp
  LINK bot_test_support unsaid::guard)
add_dependencies(limits_test unsaid)
