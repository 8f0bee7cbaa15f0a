unsaid_layer(completion
  SOURCES dictionary.cpp input_line.cpp keys.cpp nodes.cpp prefetch.cpp trie.cpp
  PUBLIC unsaid::text
  PRIVATE Boost::headers PkgConfig::icu)
