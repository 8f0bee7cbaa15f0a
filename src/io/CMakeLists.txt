unsaid_layer(io
  SOURCES chunk_reader.cpp file_source.cpp output.cpp pipeline.cpp source.cpp
  PUBLIC unsaid::text Threads::Threads)
