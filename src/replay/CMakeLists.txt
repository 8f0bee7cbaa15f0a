unsaid_layer(replay
  SOURCES channel.cpp log_file.cpp replay.cpp
  PUBLIC unsaid::config unsaid::io unsaid::store)
