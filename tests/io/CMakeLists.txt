unsaid_test(io THREADED SOURCES chunk_reader_test.cpp pipeline_test.cpp LINK unsaid::io)
