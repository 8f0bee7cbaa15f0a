#include "io/decoding_source.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <exception>
#include <utility>

namespace unsaid::io {
namespace {

class DecodingSource final : public Source {
 public:
  DecodingSource(std::unique_ptr<Source> source, Sniffer sniffer)
      : source_(std::move(source)), sniffer_(sniffer) {}

  const std::string& name() const override { return source_->name(); }
  std::uint64_t position() const override { return source_->position(); }

  std::size_t read(std::span<char> out) override {
    while (is_empty_handed()) step();
    if (!ready_.empty()) {
      const std::size_t size = ready_.copy(out.data(), out.size());
      ready_.remove_prefix(size);
      return size;
    }
    if (failure_) std::rethrow_exception(failure_);
    return state_ == State::passing ? source_->read(out) : 0;
  }

  // Input alone is not enough, for it may decode to nothing yet and leave `read` waiting.
  bool wait(std::chrono::milliseconds patience) override {
    using Clock = std::chrono::steady_clock;
    const auto left = [deadline = Clock::now() + patience] {
      return std::chrono::ceil<std::chrono::milliseconds>(
          std::max(deadline - Clock::now(), Clock::duration::zero()));
    };
    while (is_empty_handed()) {
      if (state_ != State::decoding && !source_->wait(left())) return false;
      step();
    }
    return !ready_.empty() || state_ != State::passing || source_->wait(left());
  }

  void interrupt() override {
    is_interrupted_ = true;
    source_->interrupt();
  }

 private:
  enum class State : std::uint8_t { sniffing, passing, decoding, hungry, ended };

  bool is_empty_handed() const {
    return ready_.empty() && state_ != State::passing && state_ != State::ended;
  }

  /// Reads at most once. A failure is kept until all that came before it has been handed out.
  void step() {
    try {
      if (state_ == State::sniffing) {
        sniff();
      } else if (state_ == State::decoding) {
        decode();
      } else {
        feed();
      }
    } catch (const Decoder::Damage& damage) {
      ready_ = output_.view();
      fail(std::make_exception_ptr(DamagedInput(name(), damage.what())));
    } catch (const text::InputError&) {
      fail(std::current_exception());
    }
  }

  void sniff() {
    const bool has_more = read_more();
    if (has_more && !is_enough_to_sniff(undecoded_)) return;
    decoder_ = sniffer_(undecoded_, name());
    has_ended_ = !has_more;
    if (decoder_) {
      state_ = State::decoding;
    } else {
      ready_ = undecoded_;
      state_ = has_more ? State::passing : State::ended;
    }
  }

  void decode() {
    const std::size_t before = undecoded_.size();
    output_.clear();
    decoder_->decode(undecoded_, output_);
    ready_ = output_.view();
    if (ready_.empty() && undecoded_.size() == before) state_ = State::hungry;
  }

  void feed() {
    const bool has_more = !has_ended_ && read_more();
    state_ = has_more ? State::decoding : State::ended;
    if (!has_more && !is_interrupted_) decoder_->finish(undecoded_);
  }

  /// Adds to the undecoded input, or returns false at the end.
  bool read_more() {
    const std::size_t kept = undecoded_.size();
    if (kept > 0) std::memmove(input_.data(), undecoded_.data(), kept);
    input_.resize(head_limit);
    input_.resize(kept + source_->read(std::span(input_).subspan(kept)));
    undecoded_ = input_.view();
    return input_.size() > kept;
  }

  void fail(std::exception_ptr failure) {
    failure_ = std::move(failure);
    state_ = State::ended;
  }

  std::unique_ptr<Source> source_;
  Sniffer sniffer_;
  std::unique_ptr<Decoder> decoder_;
  State state_ = State::sniffing;
  text::Buffer<char> input_;
  text::Buffer<char> output_;
  std::string_view undecoded_;  // The end of `input_`.
  std::string_view ready_;      // Not yet handed out.
  bool has_ended_ = false;      // While sniffing. A terminal reports its end only once.
  std::exception_ptr failure_;
  std::atomic<bool> is_interrupted_ = false;
};

}  // namespace

std::unique_ptr<Source> decoded(std::unique_ptr<Source> source, Sniffer sniffer) {
  return std::make_unique<DecodingSource>(std::move(source), sniffer);
}

}  // namespace unsaid::io
