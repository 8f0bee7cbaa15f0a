pkg_check_modules(zlib REQUIRED IMPORTED_TARGET GLOBAL zlib)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

unsaid_layer(io
  SOURCES
    chunk_reader.cpp
    decoding_source.cpp
    decompressors.cpp
    file_source.cpp
    output.cpp
    paths.cpp
    pipeline.cpp
    progress.cpp
    sniff.cpp
    source.cpp
    text_decoders.cpp
  PUBLIC unsaid::text Threads::Threads
  PRIVATE PkgConfig::icu PkgConfig::zlib PkgConfig::zstd)
