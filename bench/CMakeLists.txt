# unsaid_rival(NAME): a solution to measure against, built with every advantage.
function(unsaid_rival name)
  unsaid_executable(${name} SOURCES ${name}.cpp LINK ${ARGN})
  target_compile_options(${name} PRIVATE -O3 -march=native)
endfunction()

unsaid_executable(race SOURCES race.cpp LINK unsaid::text)
