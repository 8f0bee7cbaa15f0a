# The real executable on real servers, and its console in a real terminal.
unsaid_test(bot
  SOURCES console_test.cpp council_test.cpp login_test.cpp metrics_test.cpp moderation_test.cpp running_bot.cpp
  LINK http_test_support)
add_dependencies(bot_test unsaid)
