add_library(test_support STATIC files.cpp process.cpp)
unsaid_configure(test_support)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC unsaid::io)
target_compile_definitions(test_support PRIVATE
  UNSAID_EXECUTABLE="$<TARGET_FILE:unsaid>"
  UNSAID_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
