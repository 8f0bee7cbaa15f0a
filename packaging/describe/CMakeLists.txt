unsaid_executable(describe
  SOURCES bash.cpp fish.cpp main.cpp man.cpp outline.cpp zsh.cpp
  LINK unsaid::cli unsaid::text)
set_source_files_properties(man.cpp PROPERTIES
  COMPILE_DEFINITIONS UNSAID_VERSION="${PROJECT_VERSION}")

# Laid out as /usr/share is.
set(described ${CMAKE_CURRENT_BINARY_DIR}/share)
set(described ${described} PARENT_SCOPE)
add_custom_command(OUTPUT ${described}/man/man1/unsaid.1
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${described}
  COMMAND describe ${described}
  DEPENDS describe)
add_custom_target(descriptions ALL DEPENDS ${described}/man/man1/unsaid.1)
