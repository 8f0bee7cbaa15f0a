unsaid_test(io THREADED SOURCES chunk_reader_test.cpp pipeline_test.cpp LINK unsaid::io)
unsaid_test(decoding SOURCES decoding_test.cpp LINK PkgConfig::zlib PkgConfig::zstd)
