# The manual's examples and links, read from its Markdown.
pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark)

unsaid_test(docs
  SOURCES docs_test.cpp examples.cpp page.cpp references.cpp sandbox.cpp usage.cpp
  LINK irc_test_support PkgConfig::cmark unsaid::cli unsaid::config)
add_dependencies(docs_test unsaid)

if(TARGET m_unsaid)
  add_dependencies(docs_test m_unsaid)
  set_source_files_properties(sandbox.cpp PROPERTIES
    COMPILE_DEFINITIONS "UNSAID_MODULE=\"$<TARGET_FILE:m_unsaid>\"")
endif()
