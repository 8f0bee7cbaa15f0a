unsaid_layer(io
  SOURCES chunk_reader.cpp file_source.cpp output.cpp paths.cpp pipeline.cpp progress.cpp source.cpp
  PUBLIC unsaid::text Threads::Threads)
