#include "replay/log_file.h"

#include <fmt/core.h>

#include "logs/detect.h"

namespace unsaid::replay {

LogFile::LogFile(const std::string& path, const config::Settings& settings, bool stored,
                 std::function<void(const std::string&)> warn)
    : settings_(settings),
      stored_(stored),
      warn_(std::move(warn)),
      source_(io::open_text(path)),
      reader_(*source_),
      format_(settings.format) {}

bool LogFile::next(text::Buffer<char>& chunk) {
  // A pipe may bring its first lines in several writes. A slow one gets only a moment for them.
  const bool undecided = format_ == logs::Format::automatic;
  if (undecided) reader_.gather(logs::sample_lines, std::chrono::milliseconds(30));
  if (!reader_.next(chunk)) return false;
  if (undecided) detect(chunk.view());
  return true;
}

void LogFile::detect(std::string_view sample) {
  const logs::Detection detection = logs::detect_format(sample, settings_.jsonl);
  if (detection.is_binary && stored_) {
    throw text::InputError(source_->name(),
                           "looks like binary data, not a log. Unpack it or leave it out, or give "
                           "--format plain to store it as it is");
  }
  format_ = detection.format;
  if (detection.doubt.empty()) return;
  warn_(fmt::format("{}: reading it as {}, but {}. Give --format to say which it is",
                    source_->name(), logs::format_names[format()], detection.doubt));
}

logs::Format LogFile::format() const {
  return format_ == logs::Format::automatic ? logs::Format::plain : format_;
}

}  // namespace unsaid::replay
