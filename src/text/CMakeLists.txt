pkg_check_modules(icu REQUIRED IMPORTED_TARGET GLOBAL icu-uc icu-i18n)

unsaid_layer(text
  SOURCES input_error.cpp lines.cpp printable.cpp spelling.cpp time.cpp utf8.cpp windows_1252.cpp
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::icu)
