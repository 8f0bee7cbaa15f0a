#include <bit>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "chamber.h"

namespace unsaid::council {
namespace {

using namespace std::chrono_literals;

std::vector<Frame> samples() {
  const Dossier dossier{{3, 1, 64s, Time(9s)}, irc::Date(5ms)};
  return {Presence{.record = {1}, .nick = "one", .challenge = Digest{2}},
          Words{{3}, {{1, {2, 3}, true}, {4}}}, Ask{7, bob},
          Page{7, {{bob, dossier, {{"*!*@host", "one", "bob", true, 4s}}}}, true},
          Petition{bob, irc::Date(5ms)}};
}

std::optional<Frame> through_wire(const Frame& frame) {
  return decode_frame(encode_frame(frame).substr(frame_header_size));
}

// Members of different releases sit together, so these must never change.
TEST(Frames, TheWireFormatAndTheHashesArePinned) {
  std::string all;
  for (const Frame& frame : samples()) all += encode_frame(frame);
  const auto hex = [](const Digest& digest) {
    return fmt::format("{:02x}",
                       fmt::join(std::bit_cast<std::array<std::uint8_t, 16>>(digest), ""));
  };
  EXPECT_EQ(encode_frame(Ask{258, {"#", "b"}}),
            std::string("\x0F\0\0\0\2\2\1\0\0\1\0\0\0#\1\0\0\0b", 19));
  EXPECT_EQ(hex(digest_of("abc")), "ba7816bf8f01cfea414140de5dae2223");
  EXPECT_EQ(hex(digest_of(all)), "37d1e6a35d75d1f7983c0db293b833e4");
  EXPECT_EQ(hex(Motion{.subject = bob, .said = {.id = "x"}}.name()),
            "714c3815122f57dbd286a6b65a7accca");
  const moderation::Policy policy{.exempt_bots = true, .widen_after = 3};
  EXPECT_EQ(hex(Seal::of({}, {.policies = {{"#room", policy}}}).policies),
            "5212a341ebadb113179e3165bb79ae21");
}

TEST(Frames, ComeThroughInPiecesOfAnySize) {
  std::string sent;
  for (const Frame& frame : samples()) sent += encode_frame(frame);
  for (std::size_t size = 1; size <= sent.size(); ++size) {
    FrameReader reader;
    std::string received;
    for (std::size_t at = 0; at < sent.size(); at += size) {
      ASSERT_FALSE(reader.read(sent.substr(at, size),
                               [&](const Frame& frame) { received += encode_frame(frame); }));
    }
    ASSERT_EQ(received, sent);
  }
}

TEST(Frames, AreRefusedIfShortLongOrUnsound) {
  for (const Frame& frame : samples()) {
    const std::string body = encode_frame(frame).substr(frame_header_size);
    for (std::size_t size = 0; size < body.size(); ++size) {
      EXPECT_FALSE(decode_frame(body.substr(0, size)));
    }
    EXPECT_FALSE(decode_frame(body + "x"));
  }
  EXPECT_TRUE(through_wire(Words{.relays = std::vector<Relay>(Words::limit)}));
  EXPECT_FALSE(through_wire(Words{.relays = std::vector<Relay>(Words::limit + 1)}));
  EXPECT_FALSE(through_wire(Page{.items = {{bob}, {bob}}}));
  EXPECT_FALSE(through_wire(Page{.last = false}));
  EXPECT_FALSE(through_wire(Presence{.nick = std::string(513, 'x')}));
}

TEST(Frames, HaveOneSpellingEach) {
  for (const Frame& frame : {Frame(Presence{}), Frame(Page{.last = true}), samples()[1]}) {
    const std::string body = encode_frame(frame).substr(frame_header_size);
    for (std::size_t at = 0; at < body.size(); ++at) {
      std::string changed = body;
      changed[at] ^= 2;
      if (const std::optional<Frame> read = decode_frame(changed)) {
        EXPECT_EQ(encode_frame(*read).substr(frame_header_size), changed) << "at byte " << at;
      }
    }
  }
}

TEST(Frames, DamagedOnesChangeNoRecord) {
  Chamber chamber(4);
  const std::vector<Frame> frames = samples();
  for (int i = 0; i < 3000; ++i) {
    std::string bytes = encode_frame(frames[chamber.roll(4)]);
    bytes[chamber.roll(static_cast<unsigned>(bytes.size() - 1))] =
        static_cast<char>(chamber.roll(255));
    chamber[1].link_opened(2, chamber.now());
    chamber[1].receive(
        2, encode_frame(Presence{Seal::of(chamber.charter(), chamber.member(2).terms)}) + bytes,
        chamber.now());
    chamber.pass(10ms);
  }
  EXPECT_TRUE(chamber[1].record().dossiers().empty());
  EXPECT_LE(chamber.member(1).done.log.size(), 12) << "a member can fill the log";
}

}  // namespace
}  // namespace unsaid::council
