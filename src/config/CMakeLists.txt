find_package(tomlplusplus REQUIRED)

unsaid_layer(config
  SOURCES
    bot_settings.cpp
    settings.cpp
    settings_file.cpp
    value.cpp
  PUBLIC unsaid::logs unsaid::moderation
  PRIVATE unsaid::io tomlplusplus::tomlplusplus)
