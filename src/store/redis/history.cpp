#include "store/redis/encoding.h"
#include "store/redis/parts.h"

namespace unsaid::store::redis {
namespace {

class RedisHistory final : public ChannelHistory {
 public:
  RedisHistory(Channels& channels, std::string_view name, std::optional<Seconds> remember)
      : channels_(channels), name_(name), remember_(remember) {}

  void record(std::span<const Line> lines, std::span<Verdict> verdicts) override {
    channels_.run(steps::record,
                  {lines.size(), [this](std::size_t) { return std::string_view(name_); },
                   [&](std::size_t i, Arguments& arguments) { append(lines[i], arguments); },
                   [&](std::size_t i, std::span<const Reply> results) {
                     verdicts[i] = decode_verdict(results[0]);
                   },
                   [this](std::size_t) { return remember_; }});
  }

  Verdict peek(const Line& line) override {
    Arguments arguments;
    append(line, arguments);
    return decode_verdict(channels_.run(steps::look_up, name_, arguments)[0]);
  }

  bool forget(const Line& line) override {
    const Arguments forms{field_of('l', line.as_said), field_of('l', line.without_nicknames)};
    return channels_.run(steps::forget, name_, forms)[0].text == "y";
  }

  void add(std::span<const Sighting> sightings) override {
    channels_.run(steps::add,
                  {sightings.size(), [this](std::size_t) { return std::string_view(name_); },
                   [&](std::size_t i, Arguments& arguments) {
                     arguments.push_back(field_of('l', sightings[i].fingerprint));
                     arguments.push_back(encode(sightings[i].time));
                     arguments.push_back(remember_ ? encode(sightings[i].time - *remember_) : "");
                   },
                   nullptr, [this](std::size_t) { return remember_; }});
  }

  bool sweep(Time now) override {
    if (!remember_) return true;
    cursor_ = channels_.run(steps::sweep, name_, {cursor_, encode(now - *remember_)})[0].text;
    return cursor_ == "0";
  }

 private:
  /// A line with no ticket and no author.
  void append(const Line& line, Arguments& arguments) const {
    append_line(line, remember_, 0, arguments);
    arguments.resize(arguments.size() + 2);
  }

  Channels& channels_;
  std::string name_;
  std::optional<Seconds> remember_;
  std::string cursor_ = "0";
};

}  // namespace

std::unique_ptr<ChannelHistory> open_history(Channels& channels, std::string_view channel,
                                             std::optional<Seconds> remember) {
  return std::make_unique<RedisHistory>(channels, channel, remember);
}

}  // namespace unsaid::store::redis
