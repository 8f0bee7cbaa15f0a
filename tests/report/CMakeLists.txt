unsaid_test(report
  SOURCES findings_test.cpp parts_test.cpp ubuntu_test.cpp
  LINK unsaid::report)
