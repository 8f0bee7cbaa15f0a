find_package(Boost 1.81 REQUIRED CONFIG GLOBAL)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

unsaid_layer(r9k
  SOURCES
    batch.cpp
    chat/addresses.cpp
    chat/characters.cpp
    chat/code.cpp
    chat/common_words.cpp
    chat/decorations.cpp
    chat/fold.cpp
    chat/formatting.cpp
    chat/latin_twins.cpp
    chat/literals.cpp
    chat/look_alikes.cpp
    chat/other_languages.cpp
    chat/prose.cpp
    chat/short_cuts.cpp
    chat/smileys.cpp
    chat/tidy.cpp
    chat/word_rules.cpp
    fingerprint_table.cpp
    fingerprinter.cpp
    judge.cpp
    keyed_hash.cpp
    memory_history.cpp
    name_filter.cpp
    name_set.cpp
    nicknames.cpp
    pages.cpp
    phrases.cpp
    scan.cpp
    secret.cpp
  PUBLIC unsaid::text
  PRIVATE Boost::headers PkgConfig::hwy PkgConfig::icu PkgConfig::xxhash Threads::Threads)

# Left to itself, GCC vectorises the kernels' scalar loops into something slower.
set_source_files_properties(scan.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

# For a target whose code runs for every line of a log. GCC stops inlining once a large unit has
# grown by 40%, and a unity build reaches that while one-line functions are still calls.
function(unsaid_inline_freely target)
  if(UNSAID_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # The second option is for clang-tidy, which reads the same commands.
    target_compile_options(${target} PRIVATE
      --param=inline-unit-growth=200 -Wno-unused-command-line-argument)
  endif()
endfunction()
unsaid_inline_freely(unsaid_r9k)
