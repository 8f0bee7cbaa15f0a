unsaid_layer(replay
  SOURCES channel.cpp edits.cpp log_file.cpp log_order.cpp replay.cpp
  PUBLIC unsaid::config unsaid::io unsaid::store)
unsaid_inline_freely(unsaid_replay)
