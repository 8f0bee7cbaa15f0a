cmake_minimum_required(VERSION 3.25)
project(unsaid VERSION 0.1.0 LANGUAGES CXX)

option(UNSAID_PROGRAM "Build the executable, not only the engines" ${PROJECT_IS_TOP_LEVEL})
option(UNSAID_TESTS "Build the tests and the examples" OFF)
option(UNSAID_BENCHMARKS "Build the benchmarks" OFF)
option(UNSAID_WERROR "Treat warnings as errors" OFF)

include(cmake/Targets.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# A layer can use only the layers above it in this list.
add_subdirectory(src/text)
add_subdirectory(src/r9k)
if(UNSAID_PROGRAM)
  add_subdirectory(src/io)
  add_subdirectory(src/cli)
endif()

if(UNSAID_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(UNSAID_BENCHMARKS)
  add_subdirectory(bench)
endif()
