# These run the real executable.
function(unsaid_cli_test name)
  unsaid_test(cli_${name} ${ARGN})
  add_dependencies(cli_${name}_test unsaid)
endfunction()

unsaid_cli_test(usage SOURCES usage_test.cpp)
