#pragma once

#include <functional>
#include <memory>
#include <string>

#include "config/settings.h"
#include "io/chunk_reader.h"
#include "logs/format.h"

namespace unsaid::replay {

/// One log, read in chunks, with its format told from its first lines.
class LogFile {
 public:
  /// `warn` hears of any doubt about the format. If the lines are to be `stored` for good, binary
  /// data is an error instead. `settings` must outlive it.
  LogFile(const std::string& path, const config::Settings& settings, bool stored,
          std::function<void(const std::string&)> warn);

  io::Source& source() const { return *source_; }

  /// See io::ChunkReader::next.
  bool next(text::Buffer<char>& chunk);

  /// The format of the chunks so far. Never `automatic`.
  logs::Format format() const;

 private:
  void detect(std::string_view sample);

  const config::Settings& settings_;
  bool stored_;
  std::function<void(const std::string&)> warn_;
  std::unique_ptr<io::Source> source_;
  io::ChunkReader reader_;
  logs::Format format_;
};

}  // namespace unsaid::replay
