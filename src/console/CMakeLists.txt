pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

unsaid_layer(console
  SOURCES console.cpp editor.cpp exchange.cpp
  PRIVATE PkgConfig::libedit unsaid::bot)
